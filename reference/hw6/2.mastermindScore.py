# 15-110 Homework 6: Mastermind
# WRITTEN BY (NAME & ANDREW ID): Course Staff (staff)
# 15-110 section: A


def mastermindScore(code, guess):
    exact = sum(codePeg == guessPeg for codePeg, guessPeg in zip(code, guess, strict=True))
    matches = sum(min(code.count(colour), guess.count(colour)) for colour in set(code))
    return [exact, matches - exact]
