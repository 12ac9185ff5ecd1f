# file: 2.mastermindScore.py
# fails: mastermindScore

def mastermindScore(code, guess):
    code, score = code[:], [0, 0]
    for i, peg in enumerate(guess):
        if code[i] == peg:
            score[0] += 1
            code[i] = 0
        elif peg in code:
            score[1] += 1
            code[code.index(peg)] = 0
    return score
