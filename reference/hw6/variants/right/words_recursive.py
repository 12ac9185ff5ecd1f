# file: 1.mostFrequentWord.py

def lettersOf(piece):
    return "".join(filter(str.isalpha, piece))


def wordsOf(text):
    if text == "":
        return []
    first, _, rest = text.partition(" ")
    word = lettersOf(first)
    return ([word] if word else []) + wordsOf(rest)


def longestRun(words, start):
    if start == len(words):
        return 0, None
    end = start
    while end < len(words) and words[end] == words[start]:
        end += 1
    later = longestRun(words, end)
    return later if later[0] > end - start else (end - start, words[start])


def mostFrequentWord(text):
    words = wordsOf(text.upper().replace("\n", " "))
    words.sort()
    return longestRun(words, 0)[1]
