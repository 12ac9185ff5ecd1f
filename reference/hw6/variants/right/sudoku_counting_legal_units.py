# file: 3.isLegalSudoku.py

def areLegalValues(values):
    seen = [0] * 10
    for value in values:
        if value not in range(10):
            return False
        seen[value] += 1
    return max(seen[1:]) <= 1


def isLegalRow(board, row):
    if areLegalValues(list(reversed(board[row]))) is True:
        return True
    return False


def isLegalCol(board, col):
    return isLegalRow([list(line) for line in zip(*board)], col)


def isLegalBlock(board, block):
    top, left = divmod(block, 3)
    return areLegalValues([board[3 * top + r][3 * left + c] for c in range(3) for r in range(3)])


CHECKS = [isLegalBlock, isLegalCol, isLegalRow]


def isLegalSudoku(board):
    return sum(check(board, index) for check in CHECKS for index in range(9)) == 27
