# file: 3.isLegalSudoku.py
# fails: isLegalCol, isLegalSudoku
# breaks: isLegalCol

def isLegalCol(board, col):
    return areLegalValues([board[row][col] for row in range(8)])
