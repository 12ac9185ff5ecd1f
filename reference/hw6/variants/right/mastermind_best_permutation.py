# file: 2.mastermindScore.py

from itertools import permutations


def inPlace(code, guess):
    return len([i for i in range(4) if code[i] == guess[i]])


def mastermindScore(secret, attempt):
    exact = inPlace(secret, attempt)
    return [exact, max(inPlace(secret, order) for order in permutations(attempt)) - exact]
