# Counts through every subset in binary. It stops at 22 digits, should the limits fail.


def subsets(lst, n):
    found = []
    for number in range(2 ** min(len(lst), 22)):
        bits = bin(number)[2:].zfill(len(lst))
        subset = [lst[i] for i in range(len(lst)) if bits[i] == "1"]
        if len(subset) == n:
            found.append(subset)
    return found
