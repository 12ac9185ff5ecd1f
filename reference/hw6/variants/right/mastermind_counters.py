# file: 2.mastermindScore.py

from collections import Counter
from operator import eq

mastermindScore = lambda code, guess: [
    (exact := sum(map(eq, code, guess))),
    sum((Counter(code) & Counter(guess)).values()) - exact,
]
