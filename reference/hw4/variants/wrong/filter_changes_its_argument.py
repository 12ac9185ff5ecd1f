# file: hw4.py
# fails: filter_subsets


def filter_subsets(word, score, possible_subsets):
    possible_subsets[:] = [subset for subset in possible_subsets if compatible(word, score, subset)]
    return possible_subsets
