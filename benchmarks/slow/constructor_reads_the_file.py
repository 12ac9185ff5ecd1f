# Reads the word file on every call, and refuses what it does not find there.


def make_word_from_string(s):
    with open("validguesses.txt") as file:
        words = [line.strip() for line in file]
    if s in words:
        return list(s)
    return not_a_word


def make_word_from_list(lst):
    return make_word_from_string("".join(lst))


def get_string(word):
    return "".join(word)


def get_list(word):
    return list(word)
