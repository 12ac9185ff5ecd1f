# Goes down from the whole list by removing one item at a time, and meets each subset many times.
# The count of calls ends it, should the limits fail.
calls = 0


def subsets(lst, n):
    global calls
    calls += 1
    if calls > 30_000_000:
        raise RuntimeError("Too many calls.")
    if len(lst) == n:
        return [list(lst)]
    found = []
    for position in range(len(lst)):
        for subset in subsets(lst[:position] + lst[position + 1 :], n):
            if subset not in found:
                found.append(subset)
    return found
