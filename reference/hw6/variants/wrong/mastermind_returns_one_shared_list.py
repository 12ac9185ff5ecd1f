# file: 2.mastermindScore.py
# fails: mastermindScore

score = [0, 0]


def mastermindScore(code, guess):
    score[0] = sum(a == b for a, b in zip(code, guess))
    score[1] = sum(min(code.count(peg), guess.count(peg)) for peg in range(1, 7)) - score[0]
    return score
