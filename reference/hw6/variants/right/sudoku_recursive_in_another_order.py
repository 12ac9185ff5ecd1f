# file: 3.isLegalSudoku.py

def isLegalSudoku(board, index=8):
    if index < 0:
        return True
    verdicts = [isLegalRow(board, index), isLegalCol(board, index), isLegalBlock(board, index)]
    return False not in verdicts and isLegalSudoku(board, index - 1)


def isLegalBlock(board, block):
    flat = sum(board, [])
    start = [0, 3, 6, 27, 30, 33, 54, 57, 60][block]
    return areLegalValues([flat[start + step] for step in (0, 1, 2, 9, 10, 11, 18, 19, 20)])


def isLegalCol(board, col):
    return areLegalValues(values=sum(board, [])[col::9])


def isLegalRow(board, row):
    return areLegalValues(board[row][:])


def areLegalValues(values):
    if not values:
        return True
    first, *rest = values
    return (first == 0 or (0 < first < 10 and first not in rest)) and areLegalValues(rest)
