# file: 1.mostFrequentWord.py
# fails: mostFrequentWord

def wordList(text):
    words = []
    word = ""
    for character in text + " ":
        if character.isalpha():
            word += character
        elif word:
            words.append(word)
            word = ""
    return words
