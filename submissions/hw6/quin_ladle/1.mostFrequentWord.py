# WRITTEN BY (NAME & ANDREW ID): Quin Ladle (qladle)
# 15-110 section: C

def textToWords(text):
    found = [""]
    for ch in text:
        if ch == " " or ch == "\n":
            found.append("")
        elif "A" <= ch <= "Z":
            found[-1] = found[-1] + ch
    return [w for w in found if w != ""]

def mostFrequentWord(text):
    found = textToWords(text.upper())
    found.sort()
    winner = ""
    record = 0
    start = 0
    for end in range(len(found)):
        if found[end] != found[start]:
            start = end
        if end - start + 1 > record:
            record = end - start + 1
            winner = found[end]
    return winner
