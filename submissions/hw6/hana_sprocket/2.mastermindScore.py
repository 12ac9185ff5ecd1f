# WRITTEN BY (NAME & ANDREW ID): Hana Sprocket (hsprocket)
# 15-110 section: D

def mastermindScore(code, guess):
    exact = 0
    total = 0
    position = 0
    while position < 4:
        peg = guess[position]
        if peg == code[position]:
            exact += 1
        if guess[:position].count(peg) < code.count(peg):
            total += 1
        position += 1
    return [exact, total - exact]
