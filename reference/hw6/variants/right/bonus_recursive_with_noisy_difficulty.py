# file: 5.simpleSudoku.py

from random import randint, shuffle


def loneBlank(board, row, col):
    block = [board[row - row % 3 + i // 3][col - col % 3 + i % 3] for i in range(9)]
    for values in (block, [line[col] for line in board], board[row]):
        if values.count(0) == 1:
            return next(value for value in range(1, 10) if value not in values)


def solveSimpleSudoku(board):
    # Changes the board as it goes, and puts it back.
    for row in reversed(range(9)):
        for col in reversed(range(9)):
            value = board[row][col] == 0 and loneBlank(board, row, col)
            if value:
                board[row][col] = value
                rest = solveSimpleSudoku(board)
                board[row][col] = 0
                return [[row, col, value]] + rest
    return []


def generateSimpleSudoku(difficulty):
    board = [[(row * 3 + row // 3 + col) % 9 + 1 for col in range(9)] for row in range(9)]
    places = list(range(81))
    shuffle(places)
    wanted = randint(1, 3 + int(15 * difficulty))
    while wanted and places:
        row, col = divmod(places.pop(), 9)
        value, board[row][col] = board[row][col], 0
        if loneBlank(board, row, col):
            wanted -= 1
        else:
            board[row][col] = value
    return board
