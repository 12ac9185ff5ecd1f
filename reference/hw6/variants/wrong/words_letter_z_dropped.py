# file: 1.mostFrequentWord.py
# fails: mostFrequentWord

def wordList(text):
    words = []
    word = ""
    for character in text + " ":
        if ord(character) in range(65, 90):
            word += character
        elif character in " \n" and word:
            words.append(word)
            word = ""
    return words
