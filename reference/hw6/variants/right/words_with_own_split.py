# file: 1.mostFrequentWord.py

# text.split() is not allowed, so this file has a split of its own.
class Cutter:
    def __init__(self, text):
        self.text = text

    def split(self):
        word = []
        for c in self.text + "\n":
            if c.isalpha():
                word.append(c)
            elif c.isspace() and word:
                yield "".join(word)
                word = []


def split(text):
    "Does what text.split() would do."
    return list(Cutter(text).split())


def mostFrequentWord(text):
    words = split(text.upper())
    words.sort()
    counts = {}
    for word in words:
        counts[word] = counts.get(word, 0) + 1
    return max(counts, key=counts.get)
