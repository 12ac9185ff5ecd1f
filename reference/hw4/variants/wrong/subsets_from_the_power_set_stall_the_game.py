# file: hw4.py
# fails: game


def subsets(lst, n):
    masks = (mask for mask in range(2 ** len(lst)) if mask.bit_count() == n)
    return [[item for i, item in enumerate(lst) if mask >> i & 1] for mask in masks]
