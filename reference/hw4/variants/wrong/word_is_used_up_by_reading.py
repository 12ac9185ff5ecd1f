# file: hw4.py
# fails: adt, make_word_master, filter_subsets, game


def make_word_from_string(s):
    return iter(s)
