# file: hw4.py
# fails: make_deductions


def make_deductions(possible_subsets, letters):
    present = [c for c in letters if sum(c in s for s in possible_subsets) == len(possible_subsets[0])]
    absent = [c for c in letters if not any(c in subset for subset in possible_subsets)]
    return present, absent
