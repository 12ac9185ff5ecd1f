# WRITTEN BY (NAME & ANDREW ID): Dev Thistle (dthistle)
# 15-110 section: B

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
