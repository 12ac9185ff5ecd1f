# WRITTEN BY (NAME & ANDREW ID): Bo Fennel (bfennel)
# 15-110 section: N

def areLegalValues(values):
	seen = {}
	for v in values:
		if (v < 0 or v > 9 or seen.has_key(v)): return False
		if (v > 0): seen[v] = 1
	return True

def isLegalRow(board, row):
	return areLegalValues(board[row])

def isLegalCol(board, col):
	return areLegalValues(map(lambda r: r[col], board))

def isLegalBlock(board, block):
	(r, c) = (block/3*3, block%3*3)
	return areLegalValues(board[r][c:c+3] + board[r+1][c:c+3] + board[r+2][c:c+3])

def isLegalSudoku(board):
	for n in xrange(9):
		if not (isLegalRow(board,n) and isLegalCol(board,n) and isLegalBlock(board,n)):
			return False
	return True

assert(isLegalSudoku([[0]*9]*9) == True)
print "Passed!"
