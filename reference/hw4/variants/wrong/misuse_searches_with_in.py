# file: hw4.py
# fails: abstraction


def num_common_letters(goal_word, guess):
    return len([letter for letter in get_list(goal_word) if letter in guess])
