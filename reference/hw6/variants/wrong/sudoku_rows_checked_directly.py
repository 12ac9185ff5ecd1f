# file: 3.isLegalSudoku.py
# breaks: isLegalSudoku

def isLegalSudoku(board):
    return all(
        areLegalValues(board[index]) and isLegalCol(board, index) and isLegalBlock(board, index)
        for index in range(9)
    )
