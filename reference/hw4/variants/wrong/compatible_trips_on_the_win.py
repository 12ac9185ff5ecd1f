# file: hw4.py
# fails: compatible, filter_subsets


def compatible(guess, score, letter_list):
    if get_list(guess) == letter_list:
        return win_message == score
    return num_common_letters(make_word_from_list(letter_list), guess) == score
