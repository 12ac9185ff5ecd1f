# 15-110 Homework 6: simple Sudoku (bonus)
# WRITTEN BY (NAME & ANDREW ID):
# 15-110 section:
#
# A board is simple if it can be solved by repeatedly filling in a row, column or block that lacks
# exactly one value.


def solveSimpleSudoku(board):
    """Return the list of [row, col, value] moves, in order, that solves a simple board.

    Do not modify the board.
    """
    pass


def generateSimpleSudoku(difficulty):
    """Return a random simple 9x9 board. difficulty is from 0.0 to 1.0.

    In general, a higher difficulty takes more moves. You may start from hard-coded solved boards.
    """
    pass
