# file: hw4.py
# fails: abstraction


def num_common_letters(goal_word, guess):
    return sum(goal_word.count(letter) for letter in set(get_list(guess)))
