# file: hw4.py
# fails: compatible, filter_subsets


def num_common_letters(goal_word, guess):
    shared = [letter for letter in get_list(goal_word) if letter in get_list(guess)]
    return sum(at == 0 or letter != shared[at - 1] for at, letter in enumerate(shared))


def compatible(guess, score, letter_list):
    return num_common_letters(guess, make_word_from_list(letter_list)) == score
