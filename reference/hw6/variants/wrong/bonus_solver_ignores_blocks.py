# file: 5.simpleSudoku.py
# fails: solveSimpleSudoku

def nextMove(board):
    for unit in ROWS + COLS:
        values = [board[row][col] for row, col in unit]
        if values.count(0) == 1:
            row, col = unit[values.index(0)]
            return [row, col, 45 - sum(values)]
    return None
