# file: hw4.py
# fails: compatible, filter_subsets


def num_common_letters(goal_word, guess):
    shared = [letter for letter in get_list(goal_word) if letter in get_list(guess)]
    return len(set(shared)) + sum(shared.count(letter) > 3 for letter in set(shared))


def compatible(guess, score, letter_list):
    return num_common_letters(guess, make_word_from_list(letter_list)) == score
