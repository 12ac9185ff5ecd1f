# file: hw4.py
# fails: make_deductions


def make_deductions(possible_subsets, letters):
    present = [c for s in possible_subsets for c in s if all(c in t for t in possible_subsets)]
    absent = [c for c in letters if not any(c in subset for subset in possible_subsets)]
    return present, absent
