# file: hw4.py
# Each subset comes sorted, whatever the order of the list.


def subsets(lst, n):
    if n == 0:
        return [[]]
    return [sorted(rest + [last]) for i, last in enumerate(lst) for rest in subsets(lst[:i], n - 1)]
