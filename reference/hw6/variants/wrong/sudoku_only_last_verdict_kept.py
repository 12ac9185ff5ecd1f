# file: 3.isLegalSudoku.py
# fails: isLegalSudoku

def isLegalSudoku(board):
    for index in range(9):
        legal = isLegalRow(board, index) and isLegalCol(board, index) and isLegalBlock(board, index)
    return legal
