# WRITTEN BY (NAME & ANDREW ID):
# 15-110 section:

def breakIntoWords(text):
    words = [""]
    for symbol in text:
        if symbol == " " or symbol == "\n":
            words.append("")
        elif symbol.isalpha():
            words[len(words) - 1] += symbol
    return words

def mostFrequentWord(text):
    words = breakIntoWords(text.upper())
    words.sort()
    leader = 0
    runStart = 0
    longest = 0
    for here in range(len(words)):
        if words[here] != words[runStart]:
            runStart = here
        if here - runStart > longest:
            longest = here - runStart
            leader = here
    return words[leader]
