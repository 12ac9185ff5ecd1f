# file: hw4.py
# fails: num_common_letters, make_word_master, compatible, filter_subsets


def num_common_letters(goal_word, guess):
    shared = [letter for letter in get_list(guess) if letter in get_list(goal_word)]
    return len(set(shared)) + sum(shared.count(letter) > 3 for letter in set(shared))
