# WRITTEN BY (NAME & ANDREW ID): Ivo Tumble (itumble)
# 15-110 section: A

def countExact(code, guess):
    """How many pegs are in the right place."""
    return len([1 for pair in zip(code, guess) if pair[0] == pair[1]])

def countMissing(code, guess):
    """How many pegs of the code the guess has nothing for."""
    return sum([max(0, code.count(color) - guess.count(color)) for color in range(1, 7)])

def mastermindScore(code, guess):
    exact = countExact(code, guess)
    return [exact, 4 - exact - countMissing(code, guess)]
