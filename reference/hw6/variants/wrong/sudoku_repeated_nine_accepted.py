# file: 3.isLegalSudoku.py
# fails: areLegalValues, isLegalRow, isLegalCol, isLegalBlock, isLegalSudoku

def areLegalValues(values):
    return min(values) >= 0 and max(values) <= 9 and all(values.count(v) < 2 for v in range(1, 9))
