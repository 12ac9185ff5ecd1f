# file: hw4.py
# fails: abstraction


def compatible(guess, score, letter_list):
    return num_common_letters(make_word_from_string(letter_list), guess) == score
