# file: 2.mastermindScore.py
# fails: mastermindScore

def mastermindScore(code, guess):
    left = [i for i in range(4) if code[i] != guess[i]]
    spare = [code[i] for i in left]
    return [4 - len(left), sum(guess[i] in spare for i in left)]
