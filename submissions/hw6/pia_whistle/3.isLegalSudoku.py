# Name: Pia Whistle
# AndrewID: pwhistle
# Section: B

def areLegalValues(values):
    nonBlank = filter(None, values)
    for value in nonBlank:
        if not 1 <= value <= 9 or nonBlank.count(value) > 1:
            return False
    return True

def isLegalRow(board, row):
    return areLegalValues(board[row])

def isLegalCol(board, col):
    return areLegalValues(list(zip(*board)[col]))

def isLegalBlock(board, block):
    return areLegalValues([board[r][c] for r in range(9) for c in range(9) if r/3*3 + c/3 == block])

def isLegalSudoku(board):
    for index in range(9):
        if not isLegalRow(board, index) or not isLegalCol(board, index):
            return False
    for index in range(3):
        if not isLegalBlock(board, index):
            return False
    return True

board = [[0]*9 for row in range(9)]
board[7][7] = board[8][8] = 4
print "Testing isLegalSudoku..."
assert isLegalSudoku(board) == False
print "Passed!"
