# Name: Cleo Marsh
# AndrewID: cmarsh
# Section: A

def mastermindScore(code, guess):
    misses = [(a, b) for a, b in zip(code, guess) if a != b]
    return [4 - len(misses), shared(sorted(a for a, _ in misses), sorted(b for _, b in misses))]


def shared(xs, ys):
    if not xs or not ys:
        return 0
    return (xs[0] == ys[0]) + shared(xs[xs[0] <= ys[0]:], ys[ys[0] <= xs[0]:])
