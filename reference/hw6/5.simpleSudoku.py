# 15-110 Homework 6: simple Sudoku (bonus)
# WRITTEN BY (NAME & ANDREW ID): Course Staff (staff)
# 15-110 section: A

import random

ROWS = [[(row, col) for col in range(9)] for row in range(9)]
COLS = [[(row, col) for row in range(9)] for col in range(9)]
BLOCKS = [
    [(top + row, left + col) for row in range(3) for col in range(3)]
    for top in (0, 3, 6)
    for left in (0, 3, 6)
]
UNITS = ROWS + COLS + BLOCKS


def nextMove(board):
    for unit in UNITS:
        values = [board[row][col] for row, col in unit]
        if values.count(0) == 1:
            row, col = unit[values.index(0)]
            return [row, col, 45 - sum(values)]
    return None


def solveSimpleSudoku(board):
    board = [row[:] for row in board]
    moves = []
    while move := nextMove(board):
        row, col, value = move
        board[row][col] = value
        moves.append(move)
    return moves


def generateSimpleSudoku(difficulty):
    digits = random.sample(range(1, 10), 9)
    board = [[digits[(3 * row + row // 3 + col) % 9] for col in range(9)] for row in range(9)]
    # Blanking a cell of a full unit is a move played backward, so the board stays simple.
    for unit in random.sample(UNITS, round(difficulty * len(UNITS))):
        if all(board[row][col] for row, col in unit):
            row, col = random.choice(unit)
            board[row][col] = 0
    return board
