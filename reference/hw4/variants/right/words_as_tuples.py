# file: hw4.py
# A word is a pair of its two spellings.


def make_word_from_string(s):
    return (s, list(s))


def make_word_from_list(lst):
    return ("".join(lst), lst)


def get_string(word):
    return word[0]


def get_list(word):
    return word[1]
