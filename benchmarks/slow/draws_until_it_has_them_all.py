# Draws at random until it has every subset, and searches those so far after each draw.
from math import comb


def subsets(lst, n):
    found = []
    while len(found) < comb(len(lst), n):
        shuffled = lst[:]
        random.shuffle(shuffled)
        subset = sorted(shuffled[:n], key=lst.index)
        if subset not in found:
            found += [subset]
    return found
