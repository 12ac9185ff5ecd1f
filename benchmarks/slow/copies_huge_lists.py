# Copies its whole list for each subset of each size. It stops at 17 items, should the
# limits fail.


def subsets(lst, n):
    every = [[]]
    for item in lst[:17]:
        for subset in every:
            every = every + [subset + [item]]
    return [subset for subset in every if len(subset) == n]
