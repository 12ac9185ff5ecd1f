# file: 3.isLegalSudoku.py
# breaks: isLegalCol

def isLegalCol(board, col):
    return areLegalValues(list(zip(*board))[col])
