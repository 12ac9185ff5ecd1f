# Tries every ordering, and searches all the subsets so far for each one.
from itertools import permutations


def subsets(lst, n):
    found = []
    for ordering in permutations(lst, n):
        subset = sorted(ordering, key=lst.index)
        if subset not in found:
            found.append(subset)
    return found
