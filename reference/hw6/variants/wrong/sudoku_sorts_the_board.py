# file: 3.isLegalSudoku.py
# fails: isLegalSudoku

def areLegalValues(values):
    values.sort()
    if values[0] < 0 or values[8] > 9:
        return False
    return not any(values[i] == values[i + 1] != 0 for i in range(8))
