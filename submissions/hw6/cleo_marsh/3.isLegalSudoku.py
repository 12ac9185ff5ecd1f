# Name: Cleo Marsh
# AndrewID: cmarsh
# Section: A

def isLegalSudoku(board):
    return all(ok(board, i) for ok in (isLegalRow, isLegalCol, isLegalBlock) for i in range(9))


def areLegalValues(values):
    mask = 0
    for v in filter(None, values):
        if not 0 < v < 10 or mask >> v & 1:
            return False
        mask |= 1 << v
    return True


legal = areLegalValues
KEYS = (lambda n: n // 9, lambda n: n % 9, lambda n: n // 27 * 3 + n % 9 // 3)
GROUPS = [[[divmod(n, 9) for n in range(81) if key(n) == i] for i in range(9)] for key in KEYS]


def isLegalRow(board, row):
    return legal([*board[row]])


def isLegalCol(board, col):
    return legal([board[r][c] for r, c in GROUPS[1][col]])


def isLegalBlock(board, block):
    return legal([board[r][c] for r, c in GROUPS[2][block]])


# Bonus
def solveSimpleSudoku(board):
    known = {(r, c): v for r, row in enumerate(board) for c, v in enumerate(row) if v}
    moves = []
    while len(known) < 81:
        group = next(g for g in sum(GROUPS, []) if sum(cell in known for cell in g) == 8)
        [cell] = set(group) - set(known)
        known[cell] = 45 - sum(known.get(other, 0) for other in group)
        moves += [[*cell, known[cell]]]
    return moves
