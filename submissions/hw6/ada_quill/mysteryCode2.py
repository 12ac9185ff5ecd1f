# 15-110 Homework 6: mystery code 2, a game of Sudoku
# WRITTEN BY (NAME & ANDREW ID): Ada Quill (aquill)
# 15-110 section: N
#
# Paste in your isLegalSudoku and its helpers, play the game and read its code. Then, directly above
# each mystery function, give its role in a few plain words. Do not narrate it line by line.

PUZZLE = "530070000 600195000 098000060 800060003 400803001 700020006 060000280 000419005 000080079"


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


# Displays the board.
def mystery2A(a):
    for i, b in enumerate(a):
        if i in (3, 6):
            print("------+-------+------")
        c = [str(d or ".") for d in b]
        print(*c[:3], "|", *c[3:6], "|", *c[6:])


# Tries a move, and takes it back if it is illegal.
def mystery2B(a, b, c, d):
    e = a[b][c]
    a[b][c] = d
    if isLegalSudoku(a):
        return True
    a[b][c] = e
    return False


def playSudoku():
    clues = [[int(digit) for digit in row] for row in PUZZLE.split()]
    board = [row[:] for row in clues]
    if isLegalSudoku(board) is None:
        print("Paste your isLegalSudoku and its helpers into this file first.")
        return
    print("Type a row (0-8), a column (0-8) and a value (1-9, or 0 to erase). Type q to quit.")
    while any(0 in row for row in board):
        mystery2A(board)
        typed = input("> ").replace(" ", "")
        if typed == "q":
            return
        if len(typed) != 3 or not typed.isdecimal() or "9" in typed[:2]:
            print("Type three digits, such as 0 2 4.")
            continue
        row, col, value = map(int, typed)
        if clues[row][col] or not mystery2B(board, row, col, value):
            print("You cannot do that.")
    mystery2A(board)
    print("Solved!")


if __name__ == "__main__":
    playSudoku()
