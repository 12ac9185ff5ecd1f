# file: 2.mastermindScore.py
# fails: mastermindScore

def mastermindScore(code, guess):
    left = [i for i in range(4) if code[i] != guess[i]]
    return [4 - len(left), len({code[i] for i in left} & {guess[i] for i in left})]
