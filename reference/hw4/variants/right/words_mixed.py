# file: hw4.py
# A word is whatever its constructor was given.


def make_word_from_string(s):
    return s


def make_word_from_list(lst):
    return lst


def get_string(word):
    return word if type(word) == str else "".join(word)


def get_list(word):
    return word if type(word) == list else list(word)
