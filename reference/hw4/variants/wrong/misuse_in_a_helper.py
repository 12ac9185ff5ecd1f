# file: hw4.py
# fails: abstraction


def distinct(word):
    return set(word)


def num_common_letters(goal_word, guess):
    return len(distinct(goal_word) & set(get_list(guess)))
