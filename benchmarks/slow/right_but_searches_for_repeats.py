# Right, but searches all the subsets so far before it adds each one.
from itertools import combinations


def subsets(lst, n):
    found = []
    for subset in combinations(lst, n):
        if list(subset) not in found:
            found.append(list(subset))
    return found
