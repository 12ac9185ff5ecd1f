# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

def mostFrequentWord(text):
    words = wordList(text)
    words.sort(key=str.lower)
    words = [word.upper() for word in words]
    return max(words, key=words.count)
