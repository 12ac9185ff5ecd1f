# file: 2.mastermindScore.py
# fails: mastermindScore

def mastermindScore(code, guess):
    exact = sum(codePeg == guessPeg for codePeg, guessPeg in zip(code, guess, strict=True))
    matches = sum(min(code.count(colour), guess.count(colour)) for colour in set(code))
    return exact, matches - exact
