# file: 3.isLegalSudoku.py
# fails: areLegalValues, isLegalRow, isLegalCol, isLegalBlock, isLegalSudoku

def areLegalValues(values):
    return all(0 <= value <= 9 for value in values) and len(set(values)) == 9
