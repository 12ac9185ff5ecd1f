# 15-110 Homework 6: mystery code 2, a game of Sudoku
# Name: Cleo Marsh
# AndrewID: cmarsh
# Section: A
#
# Paste in your isLegalSudoku and its helpers, play the game and read its code. Then, directly above
# each mystery function, give its role in a few plain words. Do not narrate it line by line.

PUZZLE = "530070000 600195000 098000060 800060003 400803001 700020006 060000280 000419005 000080079"


def isLegalSudoku(board):
    return all(ok(board, i) for ok in (isLegalRow, isLegalCol, isLegalBlock) for i in range(9))


def areLegalValues(values):
    mask = 0
    for v in filter(None, values):
        if not 0 < v < 10 or mask >> v & 1:
            return False
        mask |= 1 << v
    return True


legal = areLegalValues
KEYS = (lambda n: n // 9, lambda n: n % 9, lambda n: n // 27 * 3 + n % 9 // 3)
GROUPS = [[[divmod(n, 9) for n in range(81) if key(n) == i] for i in range(9)] for key in KEYS]


def isLegalRow(board, row):
    return legal([*board[row]])


def isLegalCol(board, col):
    return legal([board[r][c] for r, c in GROUPS[1][col]])


def isLegalBlock(board, block):
    return legal([board[r][c] for r, c in GROUPS[2][block]])


# Board renderer.
def mystery2A(a):
    for i, b in enumerate(a):
        if i in (3, 6):
            print("------+-------+------")
        c = [str(d or ".") for d in b]
        print(*c[:3], "|", *c[3:6], "|", *c[6:])


# Replace the value in a cell, unless that breaks the rules.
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
