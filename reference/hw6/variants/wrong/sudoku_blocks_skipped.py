# file: 3.isLegalSudoku.py
# fails: isLegalSudoku
# breaks: isLegalSudoku

def isLegalSudoku(board):
    return all(isLegalRow(board, index) and isLegalCol(board, index) for index in range(9))
