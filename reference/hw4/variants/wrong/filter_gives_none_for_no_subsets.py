# file: hw4.py
# fails: filter_subsets


def filter_subsets(word, score, possible_subsets):
    return [subset for subset in possible_subsets if compatible(word, score, subset)] or None
