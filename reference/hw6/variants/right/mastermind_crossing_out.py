# file: 2.mastermindScore.py

def mastermindScore(code, guess):
    # Crosses pegs out in the caller's lists, which costs nothing.
    exact = partial = 0
    for i in range(4):
        if code[i] == guess[i]:
            exact += 1
            code[i], guess[i] = 0, -1
    for peg in guess:
        if peg in code:
            partial += 1
            code[code.index(peg)] = 0
    return [exact, partial]
