# Takes or leaves each item, with a copy of both lists for each call.


def subsets(lst, n):
    found = []

    def choose(chosen, remaining):
        if not remaining:
            if len(chosen) == n:
                found.append(chosen)
            return
        choose(chosen + [remaining[0]], remaining[1:])
        choose(chosen[:], remaining[1:])

    choose([], lst)
    return found
