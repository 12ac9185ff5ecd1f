# file: hw4.py
# fails: compatible


def compatible(guess, score, letter_list):
    return 1 if num_common_letters(make_word_from_list(letter_list), guess) == score else 0
