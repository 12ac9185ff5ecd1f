# file: 1.mostFrequentWord.py

def mostFrequentWord(text):
    text = text.upper()

    def findWords():
        found = [""]
        for c in text:
            if c == " " or c == "\n":
                found.append("")
            elif ord(c) >= 65 and ord(c) <= 90:
                found[-1] += c
        while "" in found:
            found.remove("")
        return found

    words = findWords()
    words.sort(reverse=True)
    most = 0
    for word in words:
        count = 0
        for other in words:
            if other == word:
                count += 1
        if count >= most:
            most, answer = count, word
    return answer
