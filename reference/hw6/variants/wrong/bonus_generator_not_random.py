# file: 5.simpleSudoku.py
# fails: generateSimpleSudoku

def generateSimpleSudoku(difficulty):
    random.seed(110)
    digits = random.sample(range(1, 10), 9)
    board = [[digits[(3 * row + row // 3 + col) % 9] for col in range(9)] for row in range(9)]
    # Blanking a cell of a full unit is a move played backward, so the board stays simple.
    for unit in random.sample(UNITS, round(difficulty * len(UNITS))):
        if all(board[row][col] for row, col in unit):
            row, col = random.choice(unit)
            board[row][col] = 0
    return board
