# file: hw4.py
# fails: subsets


def subsets(lst, n):
    if not lst:
        return []
    if n == 0:
        return [[]]
    if n == len(lst):
        return [lst]
    return [[lst[0]] + rest for rest in subsets(lst[1:], n - 1)] + subsets(lst[1:], n)
