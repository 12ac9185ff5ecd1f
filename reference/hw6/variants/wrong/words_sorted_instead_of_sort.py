# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

def mostFrequentWord(text):
    words = sorted(wordList(text.upper()))
    return max(words, key=words.count)
