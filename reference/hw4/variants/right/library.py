# file: hw4.py
# Sets, itertools and a class. Q6's letters come in the order of a set.


import itertools


def num_common_letters(goal_word, guess):
    return sum(map(get_string(goal_word).count, set(get_string(guess))))


class Master:
    def __init__(self, goal_word):
        self.goal_word = goal_word

    def __call__(self, guess):
        goal, text = map(get_string, [self.goal_word, guess])
        refusals = {not_a_word: not is_valid_guess(guess), bad_num_letters: len(text) != len(goal)}
        for message, applies in refusals.items():
            if applies:
                return message
        return win_message if text == goal else num_common_letters(self.goal_word, guess)


def make_word_master(goal_word):
    return Master(goal_word)


def subsets(lst, n):
    return list(map(list, itertools.combinations(lst, n)))


def compatible(guess, score, letter_list):
    return len(set(letter_list).intersection(get_list(guess))) == score


def filter_subsets(word, score, possible_subsets):
    return list(filter(lambda subset: compatible(word, score, subset), possible_subsets))


def make_deductions(possible_subsets, letters):
    sets = [set(subset) for subset in possible_subsets]
    return list(set.intersection(*sets)), list(set(letters).difference(*sets))
