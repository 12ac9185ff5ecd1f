# file: 1.mostFrequentWord.py
# fails: mostFrequentWord

def wordList(text):
    words = []
    word = ""
    for character in text + " ":
        if character.isalpha():
            word += character
        elif character in " \n":
            words.append(word)
            word = ""
    return words
