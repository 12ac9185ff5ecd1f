# file: hw4.py
# fails: adt


def get_list(word):
    return word
