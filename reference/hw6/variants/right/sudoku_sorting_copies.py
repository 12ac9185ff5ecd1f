# file: 3.isLegalSudoku.py

import copy


def areLegalValues(values):
    values.sort()
    if values[0] < 0 or values[8] > 9:
        return False
    return not any(values[i] == values[i + 1] != 0 for i in range(8))


def isLegalRow(board, row):
    return areLegalValues(copy.copy(board[row]))


def isLegalCol(board, col):
    column = [0] * 9
    for row in range(9):
        column[row] = board[row][col]
    return areLegalValues(column)


def isLegalBlock(board, block):
    cells = [(r, c) for r in range(9) for c in range(9) if r // 3 * 3 + c // 3 == block]
    return areLegalValues([board[r][c] for r, c in cells])


def isLegalSudoku(board):
    legal = True
    for r in range(9):
        for c in range(9):
            legal &= isLegalRow(board, r) & isLegalCol(board, c)
            legal &= isLegalBlock(board, r // 3 * 3 + c // 3)
    return legal
