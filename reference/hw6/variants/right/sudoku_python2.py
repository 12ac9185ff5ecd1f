# file: 3.isLegalSudoku.py

def areLegalValues(values):
    for v in values:
        if v < 0 or v > 9 or (v <> 0 and values.count(v) > 1):
            return False
    return True

def isLegalRow(board, row):
    return areLegalValues(map(lambda col: board[row][col], range(9)))

def isLegalCol(board, col):
    return areLegalValues(list(zip(*board)[col]))

def isLegalBlock(board, block):
    values = []
    for i in xrange(9):
        values += [board[block / 3 * 3 + i / 3][block % 3 * 3 + i % 3]]
    return areLegalValues(values)

def isLegalSudoku(board):
    for i in xrange(9):
        if isLegalRow(board, i) == False: return False
        if isLegalCol(board, i) == False: return False
        if isLegalBlock(board, i) == False: return False
    return True

print "Passed!"
