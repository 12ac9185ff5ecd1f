# file: hw4.py
# fails: subsets


def subsets(lst, n):
    if n == 0:
        return [[]]
    return [rest + [first] for i, first in enumerate(lst) for rest in subsets(lst[i + 1 :], n - 1)]
