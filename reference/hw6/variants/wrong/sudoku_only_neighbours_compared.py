# file: 3.isLegalSudoku.py
# fails: areLegalValues, isLegalRow, isLegalCol, isLegalBlock, isLegalSudoku

def areLegalValues(values):
    if min(values) < 0 or max(values) > 9:
        return False
    return not any(values[i] == values[i + 1] != 0 for i in range(8))
