# WRITTEN BY (NAME & ANDREW ID): Eli Wren (ewren)
# 15-110 section: D

def areLegalValues(values):
    already = []
    for number in values:
        if number > 9:
            return False
        if number != 0 and number in already:
            return False
        already.append(number)
    return True

def isLegalRow(board, row):
    numbers = board[row]
    return areLegalValues(numbers)

def isLegalCol(board, col):
    numbers = [board[n][col] for n in range(len(board))]
    return areLegalValues(numbers)

def isLegalBlock(board, block):
    numbers = []
    for down in [0, 1, 2]:
        for across in [0, 1, 2]:
            numbers.append(board[block - block % 3 + down][3 * (block % 3) + across])
    return areLegalValues(numbers)

def isLegalSudoku(board):
    answer = True
    for n in range(len(board)):
        answer = answer and isLegalRow(board, n) and isLegalCol(board, n)
        answer = answer and isLegalBlock(board, n)
    return answer
