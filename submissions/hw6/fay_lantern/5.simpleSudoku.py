# WRITTEN BY (NAME & ANDREW ID): Fay Lantern (flantern)
# 15-110 section: B

def solveSimpleSudoku(board):
    moves = []
    for again in range(25):
        for x in range(9):
            for spots in ([(x, y) for y in range(9)], [(y, x) for y in range(9)],
                          [(x - x % 3 + y // 3, x % 3 * 3 + y % 3) for y in range(9)]):
                empty = [(r, c) for r, c in spots if board[r][c] == 0]
                if len(empty) == 1:
                    r, c = empty[0]
                    board[r][c] = 45 - sum(board[a][b] for a, b in spots)
                    moves.append([r, c, board[r][c]])
    return moves
