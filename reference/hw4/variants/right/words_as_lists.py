# file: hw4.py
# A word is a list, which it shares with the caller.


def make_word_from_string(s):
    return list(s)


def make_word_from_list(lst):
    return lst


def get_string(word):
    text = ""
    for letter in word:
        text += letter
    return text


def get_list(word):
    return word
