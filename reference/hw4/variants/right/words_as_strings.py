# file: hw4.py
# A word is a string.


def make_word_from_string(s):
    return s


def make_word_from_list(lst):
    return "".join(lst)


def get_string(word):
    return word


def get_list(word):
    return [letter for letter in word]
