# file: hw4.py
# fails: filter_subsets


def filter_subsets(word, score, possible_subsets):
    kept = list(possible_subsets)
    for position, subset in enumerate(kept):
        if not compatible(word, score, subset):
            del kept[position]
    return kept
