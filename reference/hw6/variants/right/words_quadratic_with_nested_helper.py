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
    answer = words[0]
    for word in words:
        lead = 0
        for other in words:
            lead += other == word
        for other in words:
            lead -= other == answer
        if lead >= 0:
            answer = word
    return answer
