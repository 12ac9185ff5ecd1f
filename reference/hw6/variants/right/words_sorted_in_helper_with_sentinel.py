# file: 1.mostFrequentWord.py

def sortedWords(text):
    words = []
    text = "".join(c for c in text.replace("\n", " ") if c.isalpha() or c == " ") + " "
    while text.strip():
        text = text.lstrip()
        words.append(text[: text.find(" ")])
        text = text[text.find(" ") :]
    words.append("~")
    words.sort()
    return words


def mostFrequentWord(text):
    words = sortedWords(text.upper())
    best, most, run = "", 0, 0
    for i in range(len(words) - 1):
        run += 1
        if words[i] != words[i + 1]:
            if run > most:
                best, most = words[i], run
            run = 0
    return best
