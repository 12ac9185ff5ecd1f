# WRITTEN BY (NAME & ANDREW ID): Eli Wren (ewren)
# 15-110 section: D

def mastermindScore(code, guess):
    leftOver = list(code)
    for peg in guess:
        if peg in leftOver:
            leftOver.remove(peg)
    exact = [code[n] - guess[n] for n in range(4)].count(0)
    return [exact, 4 - len(leftOver) - exact]
