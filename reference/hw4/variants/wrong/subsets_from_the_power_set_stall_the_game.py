# file: hw4.py
# fails: game


def subsets(lst, n):
    every = [[]]
    for item in lst:
        every += [subset + [item] for subset in every]
    return [subset for subset in every if len(subset) == n]
