# WRITTEN BY (NAME & ANDREW ID): Fay Lantern (flantern)
# 15-110 section: B

def cleanWords(text):
    clean = ""
    for x in text:
        if x.isalpha() or x.isspace():
            clean += x
    return clean.split()


def mostFrequentWord(text):
    allWords = cleanWords(text.upper())
    allWords.sort()
    tally = {}
    for x in allWords:
        tally[x] = tally.get(x, 0) + 1
    for x in allWords:
        if tally[x] == max(tally.values()):
            return x
