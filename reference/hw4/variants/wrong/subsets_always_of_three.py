# file: hw4.py
# fails: subsets


def subsets(lst, n):
    return [[a, b, c] for a in lst for b in lst for c in lst if a < b < c]
