# file: 1.mostFrequentWord.py
# fails: mostFrequentWord

def mostFrequentWord(text):
    words = wordList(text.upper())
    words.sort()
    return max(reversed(words), key=words.count)
