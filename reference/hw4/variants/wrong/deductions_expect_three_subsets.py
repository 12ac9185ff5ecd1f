# file: hw4.py
# fails: make_deductions


def make_deductions(possible_subsets, letters):
    present = [c for c in letters if sum(c in subset for subset in possible_subsets) == 3]
    absent = [c for c in letters if not any(c in subset for subset in possible_subsets)]
    return present, absent
