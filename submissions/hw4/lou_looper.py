# CS 61A, Summer 2014, Homework 4
# Name: Lou Looper
# Login: cs61a-ll

import random
import sys

from ucb import main

# The tests expect these values, so leave them as they are.
letters = list("abcdefghijklmnopqrstuvwxyz")
bad_num_letters = "Wrong number of letters."
not_a_word = "Not a valid word."
win_message = "Congratulations! You win!"


# Q1. Represent a word however you like. Both selectors must work on a word from either constructor.


def make_word_from_string(s):
    return list(s)


def make_word_from_list(lst):
    return lst


def get_string(word):
    return ''.join(word)


def get_list(word):
    return word


# Q2


def num_common_letters(goal_word, guess):
    count = 0
    for letter in get_list(goal_word):
        if letter in get_list(guess):
            count += 1
    return count


# Q3


def make_word_master(goal_word):
    def word_master(guess):
        if len(get_string(guess)) != len(get_string(goal_word)):
            return bad_num_letters
        elif not is_valid_guess(guess):
            return not_a_word
        elif get_string(guess) == get_string(goal_word):
            return win_message
        else:
            return num_common_letters(goal_word, guess)
    return word_master


# Q4


from itertools import combinations

def subsets(lst, n):
    return [list(c) for c in combinations(lst, n)]


# Q5


def compatible(guess, score, letter_list):
    return num_common_letters(make_word_from_list(letter_list), guess) == score


def filter_subsets(word, score, possible_subsets):
    keep, i = [], 0
    for attempt in range(5000000):  # was a while loop but it froze my laptop
        if i == len(possible_subsets):
            break
        if compatible(word, score, possible_subsets[i]):
            keep.append(possible_subsets[i])
            i += 1
    return keep


# Q6


def make_deductions(possible_subsets, letters):
    yes, no = set(letters), set(letters)
    for s in possible_subsets:
        yes &= set(s)
        no -= set(s)
    return [list(yes), list(no)]


# Q7. Outside Q1, make a word only with the constructors and use it only through the selectors.
# To check, represent a word in another way, say as a function: all the rest should still work.

# Q8 (optional). Add something of your own to the game, in new functions.


# The game. It works once Q1 to Q6 do.

with open("validguesses.txt", encoding="utf-8") as word_file:
    guesser_words = word_file.read().split()
master_words = [text for text in guesser_words if len(set(text)) == len(text)]


def is_valid_guess(word):
    """Return whether word is in the dictionary."""
    return get_string(word) in guesser_words


def is_valid_goal_word(word):
    """Return whether word is in the dictionary and repeats no letter."""
    return get_string(word) in master_words


def choose_random_word():
    """Return a word that can be a goal."""
    return make_word_from_string(random.choice(master_words))


def print_deductions(possible_subsets):
    """Print what the scores so far tell about the goal."""
    present, absent = make_deductions(possible_subsets, letters)
    print("Letters that must be in the word:", " ".join(present) or "none yet")
    print("Letters that cannot be in the word:", " ".join(absent) or "none yet")


def play_game(word=""):
    """Play one game, to a random goal or a given one: play_game(make_word_from_string("play"))."""
    if word == "":
        word = choose_random_word()
    if not is_valid_goal_word(word):
        print("The goal must be in the dictionary, and repeat no letter.")
        return
    size = len(get_string(word))
    print(f"Playing with a {size} letter word.")
    word_master = make_word_master(word)
    possible_subsets = subsets(letters, size)
    while True:
        print("Enter a word to get its score, h for a hint, or q to quit.")
        line = sys.stdin.readline()
        typed = line.strip().lower()
        if typed == "q" or not line:
            print(f"The word was {get_string(word)}.")
            return
        if typed == "h":
            print_deductions(possible_subsets)
            continue
        guess = make_word_from_string(typed)
        answer = word_master(guess)
        if answer == win_message:
            print(answer)
            return
        if answer in (bad_num_letters, not_a_word):
            print(answer)
        else:
            print(f"The word {typed} has {answer} letters in common")
            possible_subsets = filter_subsets(guess, answer, possible_subsets)


@main
def run():
    play_game()
