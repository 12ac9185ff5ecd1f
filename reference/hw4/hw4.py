# CS 61A, Summer 2014, Homework 4
# Name: Course Staff
# Login: cs61a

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
    """Return the word that the string s spells."""
    return tuple(s)


def make_word_from_list(lst):
    """Return the word that the letters in lst spell."""
    return tuple(lst)


def get_string(word):
    """Return the letters of word as a string."""
    return "".join(word)


def get_list(word):
    """Return the letters of word as a list."""
    return list(word)


# Q2


def num_common_letters(goal_word, guess):
    """Return how many different letters two words of one length share.

    Only guess may repeat a letter.
    """
    return len(set(get_list(goal_word)) & set(get_list(guess)))


# Q3


def make_word_master(goal_word):
    """Return a function that answers a guess at goal_word. Both are words.

    The answer is bad_num_letters if their lengths differ, not_a_word if is_valid_guess refuses the
    guess, win_message if the guess is the goal, and otherwise the number of letters in common.
    """
    goal = get_string(goal_word)

    def word_master(guess):
        if len(get_string(guess)) != len(goal):
            return bad_num_letters
        if not is_valid_guess(guess):
            return not_a_word
        if get_string(guess) == goal:
            return win_message
        return num_common_letters(goal_word, guess)

    return word_master


# Q4


def subsets(lst, n):
    """Return a list of all the subsets of lst that have n items, each as a list. n may be 0.

    The subsets may come in any order.
    """
    if n == 0:
        return [[]]
    return [
        [first, *others]
        for position, first in enumerate(lst)
        for others in subsets(lst[position + 1 :], n - 1)
    ]


# Q5


def compatible(guess, score, letter_list):
    """Return whether a goal made of the letters in letter_list would give guess this score.

    guess is a word with as many letters as letter_list.
    """
    return num_common_letters(make_word_from_list(letter_list), guess) == score


def filter_subsets(word, score, possible_subsets):
    """Return a new list of the subsets that would give word this score. Call compatible."""
    return [subset for subset in possible_subsets if compatible(word, score, subset)]


# Q6


def make_deductions(possible_subsets, letters):
    """Return two lists: the letters that are in every subset, and those that are in none."""
    present = [c for c in letters if all(c in subset for subset in possible_subsets)]
    absent = [c for c in letters if not any(c in subset for subset in possible_subsets)]
    return present, absent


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
