# Draws at random 10,000 times, which finds all the subsets of a short list only.


def subsets(lst, n):
    found = []
    for _ in range(10000):
        subset = sorted(random.sample(lst, n), key=lst.index)
        if subset not in found:
            found.append(subset)
    return found
