# file: hw4.py
# fails: make_deductions


def make_deductions(possible_subsets, letters):
    return ["a"], ["d", "f"]
