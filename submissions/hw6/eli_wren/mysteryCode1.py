# 15-110 Homework 6: mystery code 1, a game of Mastermind
# WRITTEN BY (NAME & ANDREW ID): Eli Wren (ewren)
# 15-110 section: D
#
# Paste in your mastermindScore, play the game and read its code. Then, directly above each mystery
# function, give its role in a few plain words. Do not narrate it line by line.

import random

TURNS = 10


def mastermindScore(code, guess):
    leftOver = list(code)
    for peg in guess:
        if peg in leftOver:
            leftOver.remove(peg)
    exact = [code[n] - guess[n] for n in range(4)].count(0)
    return [exact, 4 - len(leftOver) - exact]


# Sets a to an empty list, then while its length is less than 4 appends
# a random int from 1 to 6, then returns a.
def mystery1A():
    a = []
    while len(a) < 4:
        a.append(random.randint(1, 6))
    return a


# TODO
def mystery1B():
    while True:
        s = input("> ").replace(" ", "")
        if len(s) == 4 and all(c in "123456" for c in s):
            return [int(c) for c in s]
        print("Try again.")


# Replace this comment with your answer.
def mystery1C(a):
    for i, (b, c) in enumerate(a):
        print(f"{i + 1:2}:", *b, " ", "X" * c[0] + "o" * c[1] + "." * (4 - sum(c)))


def playMastermind():
    if mastermindScore([1, 2, 3, 4], [1, 2, 3, 4]) is None:
        print("Paste your mastermindScore into this file first.")
        return
    print("Guess my four digits, each from 1 to 6. X is an exact match, and o a partial one.")
    a = mystery1A()
    b = []
    while len(b) < TURNS:
        c = mystery1B()
        b.append((c, mastermindScore(a[:], c[:])))
        mystery1C(b)
        if c == a:
            print("You win!")
            return
    print("Out of turns. The answer was", *a)


if __name__ == "__main__":
    playMastermind()
