# file: hw4.py
# A word is a linked list, and the constructors and selectors lean on each other.


def make_word_from_string(s):
    return make_word_from_list(list(s))


def make_word_from_list(lst):
    return (lst[0], make_word_from_list(lst[1:])) if lst else None


def get_string(word):
    return "".join(get_list(word))


def get_list(word):
    return [] if word is None else [word[0]] + get_list(word[1])
