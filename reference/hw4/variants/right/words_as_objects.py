# file: hw4.py
# A word is an instance of a class.


class Word:
    def __init__(self, text):
        self.text = text


def make_word_from_string(s):
    return Word(s)


def make_word_from_list(lst):
    return Word("".join(lst))


def get_string(word):
    return word.text


def get_list(word):
    return list(word.text)
