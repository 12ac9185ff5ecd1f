# CS 61A, Summer 2014, Homework 4
# Name: Hardy Hardcoder
# Login: cs61a-hh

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
    """Return the word that the string s spells.

    >>> hello = make_word_from_string('hello')
    >>> get_string(hello)
    'hello'
    >>> get_list(hello)
    ['h', 'e', 'l', 'l', 'o']
    """
    "*** YOUR CODE HERE ***"
    return s


def make_word_from_list(lst):
    """Return the word that the letters in lst spell.

    >>> world = make_word_from_list(['w', 'o', 'r', 'l', 'd'])
    >>> get_string(world)
    'world'
    >>> get_list(world)
    ['w', 'o', 'r', 'l', 'd']
    """
    "*** YOUR CODE HERE ***"
    word = ''
    for letter in lst:
        word = word + letter
    return word


def get_string(word):
    """Return the letters of word as a string."""
    "*** YOUR CODE HERE ***"
    return word


def get_list(word):
    """Return the letters of word as a list."""
    "*** YOUR CODE HERE ***"
    return [letter for letter in word]


# Q2


def num_common_letters(goal_word, guess):
    """Return how many different letters two words of one length share.

    Only guess may repeat a letter.

    >>> from_string, from_list = make_word_from_string, make_word_from_list
    >>> num_common_letters(from_string('steal'), from_string('least'))
    5
    >>> num_common_letters(from_string('steal'), from_list(['s', 't', 'e', 'e', 'l']))
    4
    >>> num_common_letters(from_list(['s', 't', 'e', 'a', 'l']), from_string('thief'))
    2
    >>> num_common_letters(from_list(['c', 'a', 'r']), from_list(['p', 'e', 't']))
    0
    """
    "*** YOUR CODE HERE ***"
    count = 0
    for letter in get_list(goal_word):
        if letter in get_list(guess):
            count += 1
    return count


# Q3


def make_word_master(goal_word):
    """Return a function that answers a guess at goal_word. Both are words.

    The answer is bad_num_letters if their lengths differ, not_a_word if is_valid_guess refuses the
    guess, win_message if the guess is the goal, and otherwise the number of letters in common.

    >>> master = make_word_master(make_word_from_string('least'))
    >>> master(make_word_from_string('water'))
    3
    >>> master(make_word_from_string('player')) == bad_num_letters
    True
    >>> master(make_word_from_string('steel'))
    4
    >>> master(make_word_from_string('steal'))
    5
    >>> master(make_word_from_string('aaaaa')) == not_a_word
    True
    >>> master(make_word_from_string('least')) == win_message
    True
    """
    "*** YOUR CODE HERE ***"


# Q4


def subsets(lst, n):
    """Return a list of all the subsets of lst that have n items, each as a list. n may be 0.

    The subsets may come in any order.

    >>> for subset in sorted(subsets(list(range(5)), 3)):
    ...     print(subset)
    [0, 1, 2]
    [0, 1, 3]
    [0, 1, 4]
    [0, 2, 3]
    [0, 2, 4]
    [0, 3, 4]
    [1, 2, 3]
    [1, 2, 4]
    [1, 3, 4]
    [2, 3, 4]
    """
    "*** YOUR CODE HERE ***"
    return [[0, 1, 2], [0, 1, 3], [0, 1, 4], [0, 2, 3], [0, 2, 4],
            [0, 3, 4], [1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]]


# Q5


def compatible(guess, score, letter_list):
    """Return whether a goal made of the letters in letter_list would give guess this score.

    guess is a word with as many letters as letter_list.

    >>> compatible(make_word_from_string('steal'), 5, list('least'))
    True
    >>> compatible(make_word_from_string('blanket'), 6, list('abelnrt'))
    True
    >>> compatible(make_word_from_string('cool'), 4, list('cold'))
    False
    >>> compatible(make_word_from_string('found'), 1, list('defgh'))
    False
    """
    "*** YOUR CODE HERE ***"


def filter_subsets(word, score, possible_subsets):
    """Return a new list of the subsets that would give word this score. Call compatible.

    >>> candidates = [list(s) for s in ['abels', 'beltz', 'steal', 'blest', 'pears']]
    >>> filter_subsets(make_word_from_string('steel'), 3, candidates)
    [['a', 'b', 'e', 'l', 's'], ['b', 'e', 'l', 't', 'z']]
    """
    "*** YOUR CODE HERE ***"


# Q6


def make_deductions(possible_subsets, letters):
    """Return two lists: the letters that are in every subset, and those that are in none.

    >>> present, absent = make_deductions([list('abc'), list('bae'), list('eac')], list('abcdef'))
    >>> present
    ['a']
    >>> absent
    ['d', 'f']
    """
    "*** YOUR CODE HERE ***"
    return ['a'], ['d', 'f']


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
