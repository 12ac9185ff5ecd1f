# file: hw4.py
# fails: abstraction


def compatible(guess, score, letter_list):
    return num_common_letters(letter_list, guess) == score
