# WRITTEN BY (NAME & ANDREW ID): Ada Quill (aquill)
# 15-110 section: N

import copy
import random


def neighbourhoods(board, row, col):
    down = []
    square = []
    for i in range(9):
        down.append(board[i][col])
        square.append(board[row // 3 * 3 + i // 3][col // 3 * 3 + i % 3])
    return [board[row], down, square]


def solveSimpleSudoku(board):
    board = copy.deepcopy(board)
    moves = []
    stuck = False
    while not stuck:
        stuck = True
        for row in range(9):
            for col in range(9):
                if board[row][col] == 0:
                    for values in neighbourhoods(board, row, col):
                        if values.count(0) == 1:
                            board[row][col] = 45 - sum(values)
                            moves.append([row, col, board[row][col]])
                            stuck = False
                            break
    return moves


def generateSimpleSudoku(difficulty):
    board = [[1, 2, 3, 4, 5, 6, 7, 8, 9], [4, 5, 6, 7, 8, 9, 1, 2, 3], [7, 8, 9, 1, 2, 3, 4, 5, 6],
             [2, 3, 4, 5, 6, 7, 8, 9, 1], [5, 6, 7, 8, 9, 1, 2, 3, 4], [8, 9, 1, 2, 3, 4, 5, 6, 7],
             [3, 4, 5, 6, 7, 8, 9, 1, 2], [6, 7, 8, 9, 1, 2, 3, 4, 5], [9, 1, 2, 3, 4, 5, 6, 7, 8]]
    for attempt in range(1 + int(difficulty * 30)):
        row = random.randint(0, 8)
        col = random.randint(0, 8)
        for values in neighbourhoods(board, row, col):
            if 0 not in values:
                board[row][col] = 0
    return board
