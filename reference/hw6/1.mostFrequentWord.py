# 15-110 Homework 6: the most frequent word
# WRITTEN BY (NAME & ANDREW ID): Course Staff (staff)
# 15-110 section: A


def wordList(text):
    words = []
    word = ""
    for character in text + " ":
        if character.isalpha():
            word += character
        elif character in " \n" and word:
            words.append(word)
            word = ""
    return words


def mostFrequentWord(text):
    words = wordList(text.upper())
    words.sort()
    best, longestRun = None, 0
    runStart = 0
    for index, word in enumerate(words):
        if word != words[runStart]:
            runStart = index
        if index - runStart >= longestRun:
            best, longestRun = word, longestRun + 1
    return best
