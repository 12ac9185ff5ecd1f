# WRITTEN BY (NAME & ANDREW ID): Bo Fennel (bfennel)
# 15-110 section: N

def isLegalSudoku(board):
	return True # ran out of time to paste mine in

# shows the board
def mystery2A(a):
	for b in a:
		print " ".join(map(str, b))

# YOUR COMMENT HERE
def mystery2B(a, b, c, d):
	(e, a[b][c]) = (a[b][c], d)
	if (not isLegalSudoku(a)): a[b][c] = e

a = [[0]*9 for i in xrange(9)]
while True:
	mystery2A(a)
	mystery2B(a, *map(int, raw_input("row col value: ").split()))
