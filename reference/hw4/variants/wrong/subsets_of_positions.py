# file: hw4.py
# fails: subsets


def subsets(lst, n):
    if n == 0:
        return [[]]
    return [rest + [i] for i in range(len(lst)) for rest in subsets(lst[:i], n - 1)]
