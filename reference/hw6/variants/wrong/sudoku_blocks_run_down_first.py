# file: 3.isLegalSudoku.py
# fails: isLegalBlock
# breaks: isLegalBlock

def isLegalBlock(board, block):
    top, left = block % 3 * 3, block // 3 * 3
    values = []
    for row in board[top : top + 3]:
        values += row[left : left + 3]
    return areLegalValues(values)
