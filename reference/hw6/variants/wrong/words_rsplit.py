# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

def wordList(text):
    kept = "".join(c for c in text if c.isalpha() or c in " \n")
    return kept.rsplit()
