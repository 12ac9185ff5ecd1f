# WRITTEN BY (NAME & ANDREW ID): Ada Quill (aquill)
# 15-110 section: N

def areLegalValues(values):
    for i in range(9):
        if values[i] < 0 or values[i] > 9:
            return False
        for j in range(i + 1, 9):
            if values[i] != 0 and values[i] == values[j]:
                return False
    return True


def isLegalRow(board, row):
    values = []
    for col in range(9):
        values.append(board[row][col])
    return areLegalValues(values)


def isLegalCol(board, col):
    values = []
    for row in range(9):
        values.append(board[row][col])
    return areLegalValues(values)


def isLegalBlock(board, block):
    firstRow = (block // 3) * 3
    firstCol = (block % 3) * 3
    values = []
    for row in range(firstRow, firstRow + 3):
        for col in range(firstCol, firstCol + 3):
            values.append(board[row][col])
    return areLegalValues(values)


def isLegalSudoku(board):
    for row in range(9):
        if not isLegalRow(board, row):
            return False
    for col in range(9):
        if not isLegalCol(board, col):
            return False
    for block in range(9):
        if not isLegalBlock(board, block):
            return False
    return True
