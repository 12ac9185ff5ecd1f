# file: 5.simpleSudoku.py

import copy
import random


def groups():
    for i in range(9):
        yield [(r, c) for r in range(9) for c in range(9) if r // 3 * 3 + c // 3 == i]
        yield [(r, i) for r in range(9)]
        yield [(i, c) for c in range(9)]


GROUPS = list(groups())


def solveSimpleSudoku(board):
    work = copy.deepcopy(board)
    moves = []
    for sweep in range(21):
        for group in GROUPS:
            missing = set(range(1, 10)) - {work[r][c] for r, c in group}
            if len(missing) == 1:
                [(r, c)] = [(r, c) for r, c in group if work[r][c] == 0]
                work[r][c] = missing.pop()
                moves.append([r, c, work[r][c]])
        if all(map(all, work)):
            break
    return moves


def fill(board, place):
    if place == 81:
        return True
    r, c = divmod(place, 9)
    taken = [board[y][x] for group in GROUPS if (r, c) in group for y, x in group]
    for value in random.sample(range(1, 10), 9):
        if value not in taken:
            board[r][c] = value
            if fill(board, place + 1):
                return True
    board[r][c] = 0
    return False


def generateSimpleSudoku(difficulty):
    board = [[0] * 9 for _ in range(9)]
    fill(board, 0)
    # Runs out of cells to blank well before difficulty 0.5.
    for _ in range(1 + int(difficulty * 60)):
        full = [group for group in GROUPS if all(board[r][c] for r, c in group)]
        if full:
            r, c = random.choice(random.choice(full))
            board[r][c] = 0
    return board
