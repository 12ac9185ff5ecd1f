# file: hw4.py
# fails: adt


def make_word_from_list(lst):
    return "".join(lst)


def get_list(word):
    return word if isinstance(word, str) else list(word)
