# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

def mostFrequentWord(text):
    words = wordList(text.lower().swapcase())
    words.sort()
    return max(words, key=words.count)
