# file: hw4.py
# fails: num_common_letters, make_word_master, compatible, filter_subsets, game


def num_common_letters(goal_word, guess):
    return len([letter for letter in get_list(guess) if letter in get_list(goal_word)])
