# file: hw4.py
# fails: compatible, filter_subsets


def compatible(guess, score, letter_list):
    return num_common_letters(make_word_from_list(letter_list), guess) >= score
