# WRITTEN BY (NAME & ANDREW ID): Fay Lantern (flantern)
# 15-110 section: B

def areLegalValues(values):
    filled = [x for x in values if x != 0]
    return len(filled) == len(set(filled) & set(range(1, 10)))


def isLegalRow(board, row):
    areLegalValues(board[row])
    filled = [x for x in board[row] if x != 0]
    return len(filled) == len(set(filled) & set(range(1, 10)))


def isLegalCol(board, col):
    return areLegalValues([x[col] for x in board])


def isLegalBlock(board, block):
    y, x = [0, 0, 0, 3, 3, 3, 6, 6, 6][block], [0, 3, 6, 0, 3, 6, 0, 3, 6][block]
    return areLegalValues([v for line in board[y:y + 3] for v in line[x:x + 3]])


def isLegalSudoku(board):
    results = []
    for x in range(9):
        results += [isLegalRow(board, x), isLegalCol(board, x), isLegalBlock(board, x)]
    return not False in results
