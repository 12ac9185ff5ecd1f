# file: 5.simpleSudoku.py

import random

SOLVED = ["534678912", "672195348", "198342567", "859761423", "426853791",
          "713924856", "961537284", "287419635", "345286179"]

def cell(kind, n, i):
    return [(n, i), (i, n), (n / 3 * 3 + i / 3, n % 3 * 3 + i % 3)][kind]

def solveSimpleSudoku(board):
    board = map(list, board)
    moves = []
    k = 0
    while k < 27:
        cells = [cell(k / 9, k % 9, i) for i in xrange(9)]
        values = map(lambda (r, c): board[r][c], cells)
        k += 1
        if values.count(0) == 1:
            r, c = cells[values.index(0)]
            board[r][c] = filter(lambda v: v not in values, range(1, 10))[0]
            moves.append([r, c, board[r][c]])
            k = 0
    return moves

def generateSimpleSudoku(difficulty):
    board = [map(int, row) for row in SOLVED]
    rows = range(9)
    random.shuffle(rows)
    for row in rows[:int(round(difficulty * 9))]:
        board[row][random.randint(0, 8)] = 0
    return board

print generateSimpleSudoku(0.5)
