# file: 1.mostFrequentWord.py
# fails: mostFrequentWord

def mostFrequentWord(text):
    words = wordList(text.upper())
    words.sort()
    best, most, run = words[0], 0, 1
    for i in range(1, len(words)):
        if words[i] == words[i - 1]:
            run += 1
        else:
            if run > most:
                best, most = words[i - 1], run
            run = 1
    return best
