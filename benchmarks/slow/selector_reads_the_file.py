# Reads the word file whenever a word is read, and gives a list where a string is due.


def get_string(word):
    with open("validguesses.txt") as file:
        known = file.read().split()
    return [text for text in known if text == "".join(get_list(word))]


def make_word_from_string(s):
    return tuple(s)


def make_word_from_list(lst):
    return tuple(lst)


def get_list(word):
    return list(word)
