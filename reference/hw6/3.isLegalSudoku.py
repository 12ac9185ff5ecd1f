# 15-110 Homework 6: legal Sudoku boards
# WRITTEN BY (NAME & ANDREW ID): Course Staff (staff)
# 15-110 section: A


def areLegalValues(values):
    digits = [value for value in values if value != 0]
    return all(1 <= digit <= 9 for digit in digits) and len(set(digits)) == len(digits)


def isLegalRow(board, row):
    return areLegalValues(board[row])


def isLegalCol(board, col):
    return areLegalValues([row[col] for row in board])


def isLegalBlock(board, block):
    top, left = block // 3 * 3, block % 3 * 3
    values = []
    for row in board[top : top + 3]:
        values += row[left : left + 3]
    return areLegalValues(values)


def isLegalSudoku(board):
    return all(
        isLegalRow(board, index) and isLegalCol(board, index) and isLegalBlock(board, index)
        for index in range(9)
    )
