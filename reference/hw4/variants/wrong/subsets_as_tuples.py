# file: hw4.py
# fails: subsets


import itertools


def subsets(lst, n):
    return list(itertools.combinations(lst, n))
