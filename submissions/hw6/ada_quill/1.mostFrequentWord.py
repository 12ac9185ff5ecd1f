# WRITTEN BY (NAME & ANDREW ID): Ada Quill (aquill)
# 15-110 section: N

def textToWords(text):
    words = []
    start = 0
    for i in range(len(text) + 1):
        if i == len(text) or text[i] == " " or text[i] == "\n":
            word = ""
            for c in text[start:i]:
                if c >= "A" and c <= "Z":
                    word = word + c
            if len(word) > 0:
                words.append(word)
            start = i + 1
    return words


def mostFrequentWord(text):
    text = text.upper()
    words = textToWords(text)  # we may not use text.split()
    words.sort()
    bestWord = words[0]
    bestCount = 1
    count = 1
    for i in range(1, len(words)):
        if words[i] == words[i - 1]:
            count = count + 1
        else:
            count = 1
        if count > bestCount:
            bestCount = count
            bestWord = words[i]
    return bestWord
