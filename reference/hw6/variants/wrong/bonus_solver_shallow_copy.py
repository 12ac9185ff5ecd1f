# file: 5.simpleSudoku.py
# breaks: solveSimpleSudoku

def solveSimpleSudoku(board):
    board = board[:]
    moves = []
    while move := nextMove(board):
        row, col, value = move
        board[row][col] = value
        moves.append(move)
    return moves
