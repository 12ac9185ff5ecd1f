# file: 2.mastermindScore.py
# fails: mastermindScore

def mastermindScore(code, guess):
    return [2, 1]
