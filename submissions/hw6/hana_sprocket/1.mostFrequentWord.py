# WRITTEN BY (NAME & ANDREW ID): Hana Sprocket (hsprocket)
# 15-110 section: D

def separateWords(text):
    words = []
    word = ""
    position = 0
    while position < len(text):
        if text[position].isalpha():
            word += text[position]
            position += 1
        elif text[position].isspace():
            words.append(word)
            word = ""
            position += 1
    words.append(word)
    return [word for word in words if word]

def mostFrequentWord(text):
    words = separateWords(text.upper())
    words.sort()
    winner, record, streak, previous = "", 0, 0, ""
    for word in words:
        streak = streak + 1 if word == previous else 1
        previous = word
        if streak > record:
            winner, record = word, streak
    return winner

print(mostFrequentWord("to be or not to be"))
