# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

cut = str.split


def wordList(text):
    kept = "".join(c for c in text if c.isalpha() or c in " \n")
    return cut(kept)
