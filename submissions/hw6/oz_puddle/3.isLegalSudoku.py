# 15-110 Homework 6: legal Sudoku boards
# WRITTEN BY (NAME & ANDREW ID):
# 15-110 section:
#
# A board is a list of nine rows, each a list of nine ints. 0 is a blank.
# Keep these five functions in this order, under these names.


def areLegalValues(values):
    """Return True if all nine ints are from 0 to 9 and none of 1 to 9 repeats, else False."""
    pass


def isLegalRow(board, row):
    """Give a list of that row's nine values to areLegalValues. Row 0 is the top."""
    pass


def isLegalCol(board, col):
    """Give a list of that column's nine values to areLegalValues. Column 0 is the left."""
    pass


def isLegalBlock(board, block):
    """Give a list of that block's nine values to areLegalValues.

    The 3x3 blocks are numbered   0 1 2
                                  3 4 5
                                  6 7 8
    """
    pass


def isLegalSudoku(board):
    """Return True if the board is legal, solved or not, else False.

    Call the three functions above on every row, column and block.
    """
    pass
