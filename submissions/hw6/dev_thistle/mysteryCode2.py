# 15-110 Homework 6: mystery code 2, a game of Sudoku
# WRITTEN BY (NAME & ANDREW ID): Dev Thistle (dthistle)
# 15-110 section: B
#
# Paste in your isLegalSudoku and its helpers, play the game and read its code. Then, directly above
# each mystery function, give its role in a few plain words. Do not narrate it line by line.

PUZZLE = "530070000 600195000 098000060 800060003 400803001 700020006 060000280 000419005 000080079"


def areLegalValues(values):
  total = values.count(0)
  for n in range(1, 10):
    if values.count(n) == 1:
      total += 1
  return total == 9

def isLegalRow(board, row):
  return areLegalValues(board[row])

def isLegalCol(board, col):
  L = []
  for r in board:
    L = L + [r[col]]
  return areLegalValues(L)

def isLegalBlock(board, block):
  if block < 3:
    rows = board[0:3]
  elif block < 6:
    rows = board[3:6]
  else:
    rows = board[6:9]
  L = []
  for r in rows:
    L = L + r[block % 3 * 3:][:3]
  return areLegalValues(L)

def isLegalSudoku(board):
  bad = 0
  for k in range(0, 9):
    if isLegalRow(board, k) == False: bad += 1
    if isLegalCol(board, k) == False: bad += 1
    if isLegalBlock(board, k) == False: bad += 1
  return bad == 0


# prints the board
def mystery2A(a):
    for i, b in enumerate(a):
        if i in (3, 6):
            print("------+-------+------")
        c = [str(d or ".") for d in b]
        print(*c[:3], "|", *c[3:6], "|", *c[6:])


# makes a move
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
