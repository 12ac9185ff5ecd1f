# file: hw4.py
# A word is a function that answers messages.


def make_word_from_string(s):
    def dispatch(message):
        if message == "string":
            return s
        if message == "list":
            return list(s)

    return dispatch


def make_word_from_list(lst):
    return make_word_from_string("".join(lst))


def get_string(word):
    return word("string")


def get_list(word):
    return word("list")
