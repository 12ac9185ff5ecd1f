# file: 5.simpleSudoku.py
# fails: solveSimpleSudoku

def solveSimpleSudoku(board):
    board = [row[:] for row in board]
    moves = []
    while move := nextMove(board):
        row, col, value = move
        board[row][col] = value
        moves.append((row, col, value))
    return moves
