# file: 3.isLegalSudoku.py
# breaks: isLegalRow

def isLegalRow(board, row):
    areLegalValues(board[row])
    return all(v == 0 or (0 < v < 10 and board[row].count(v) == 1) for v in board[row])
