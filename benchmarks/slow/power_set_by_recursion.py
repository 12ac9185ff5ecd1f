# Builds every subset of every size. It stops at 23 items, should the limits fail.


def subsets(lst, n):
    def power_set(items):
        if not items:
            return [[]]
        rest = power_set(items[1:])
        return rest + [[items[0]] + subset for subset in rest]

    return [subset for subset in power_set(lst[:23]) if len(subset) == n]
