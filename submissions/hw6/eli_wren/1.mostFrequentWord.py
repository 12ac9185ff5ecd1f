# WRITTEN BY (NAME & ANDREW ID): Eli Wren (ewren)
# 15-110 section: D

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

def addWordsTo(words, text):
    inWord = False
    for letter in text:
        if letter in " \n":
            inWord = False
        elif letter in LETTERS and inWord:
            words[-1] += letter
        elif letter in LETTERS:
            words.append(letter)
            inWord = True
    return words

def mostFrequentWord(text):
    words = addWordsTo([], text.upper())
    words.sort()
    runs = []
    for word in words:
        if runs != [] and runs[-1][0] == word:
            runs[-1].append(word)
        else:
            runs.append([word])
    return max(runs, key=len)[0]
