# file: 3.isLegalSudoku.py
# fails: areLegalValues, isLegalRow, isLegalCol, isLegalBlock, isLegalSudoku

def areLegalValues(values):
    digits = [value for value in values if value != 0]
    return all(digit <= 9 for digit in digits) and len(set(digits)) == len(digits)
