# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

import re


def mostFrequentWord(text):
    text = text.upper()
    wordList(text)
    words = re.findall("[A-Z]+", re.sub(r"[^A-Z\s]", "", text))
    words.sort()
    return max(words, key=words.count)
