# WRITTEN BY (NAME & ANDREW ID): Quin Ladle (qladle)
# 15-110 section: C

def areLegalValues(values):
    filledIn = [v for v in values if v != 0]
    return max(values) <= 9 and len(set(filledIn)) == len(filledIn)

def isLegalRow(board, row):
    return areLegalValues(list(board[row]))

def isLegalCol(board, col):
    return areLegalValues([line[col] for line in board])

def isLegalBlock(board, block):
    band, stack = divmod(block, 3)
    square = []
    for line in board[3 * band:3 * band + 3]:
        square += line[3 * stack:3 * stack + 3]
    return areLegalValues(square)

def isLegalSudoku(board):
    for test in [isLegalRow, isLegalCol, isLegalBlock]:
        for which in range(9):
            if test(board, which) == False:
                return False
    return True
