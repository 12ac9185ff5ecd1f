# file: 1.mostFrequentWord.py

import itertools
import re


def extract_words(upper_text):
    return re.findall("[A-Z]+", re.sub(r"[^A-Z \n]", "", upper_text))


def mostFrequentWord(text):
    words = extract_words(text.upper())
    list.sort(words)
    runs = [(-len(list(run)), word) for word, run in itertools.groupby(words)]
    return min(runs)[1]
