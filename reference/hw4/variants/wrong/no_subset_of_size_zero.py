# file: hw4.py
# fails: subsets


def subsets(lst, n):
    if n == 1:
        return [[item] for item in lst]
    return [[first] + rest for i, first in enumerate(lst) for rest in subsets(lst[i + 1 :], n - 1)]
