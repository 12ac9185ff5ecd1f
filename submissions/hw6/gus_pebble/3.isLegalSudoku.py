# WRITTEN BY (NAME & ANDREW ID): Gus Pebble (gpebble)
# 15-110 section: A

def areLegalValues(v):
    s = sorted(v)
    while s and s[0]==0: s = s[1:]
    return s==[n for n in range(1,10) if n in s]
def isLegalRow(b,r):
    return areLegalValues(b[r])
def isLegalCol(b,c):
    return areLegalValues([b[0][c],b[1][c],b[2][c],b[3][c],b[4][c],b[5][c],b[6][c],b[7][c],b[8][c]])
def isLegalBlock(b,k):
    return areLegalValues([b[int(k/3)*3+i][k%3*3+j] for j in range(3) for i in range(3)])
def isLegalSudoku(b):
    i = 0
    while i<9 and isLegalRow(b,i) and isLegalCol(b,i) and isLegalBlock(b,i): i+=1
    return i==9
