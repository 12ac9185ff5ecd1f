# 15-110 Homework 6: Mastermind
# WRITTEN BY (NAME & ANDREW ID):
# 15-110 section:


def mastermindScore(code, guess):
    """Return a new list [exact, partial]. code and guess are each four ints from 1 to 6.

    An exact match has the right colour in the right place, and a partial match has the right
    colour in the wrong place. A peg matches at most once:
    mastermindScore([3, 4, 5, 6], [3, 3, 4, 6]) gives [2, 1].
    """
    pass
