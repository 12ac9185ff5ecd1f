# file: 1.mostFrequentWord.py
# breaks: mostFrequentWord

def mostFrequentWord(text):
    words = wordList(text.upper())
    ranking = [(-words.count(word), word) for word in set(words)]
    ranking.sort()
    return ranking[0][1]
