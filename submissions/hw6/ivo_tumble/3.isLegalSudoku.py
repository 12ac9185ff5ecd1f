# WRITTEN BY (NAME & ANDREW ID): Ivo Tumble (itumble)
# 15-110 section: A

def areLegalValues(values):
    """Crosses each value off a list of those still allowed."""
    allowed = [0] * 9 + [1, 2, 3, 4, 5, 6, 7, 8, 9]
    try:
        for value in values:
            allowed.remove(value)
    except ValueError:
        return False
    return True

def isLegalRow(board, row):
    return areLegalValues(list(board[row]))

def isLegalCol(board, col):
    return areLegalValues([line[col] for line in board])

def isLegalBlock(board, block):
    values = []
    for row in range(3)
        values.extend(board[3 * (block // 3) + row][3 * (block % 3):3 * (block % 3) + 3])
    return areLegalValues(values)

def isLegalSudoku(board):
    rows = [isLegalRow(board, index) for index in range(9)]
    cols = [isLegalCol(board, index) for index in range(9)]
    blocks = [isLegalBlock(board, index) for index in range(9)]
    return all(rows + cols + blocks)
