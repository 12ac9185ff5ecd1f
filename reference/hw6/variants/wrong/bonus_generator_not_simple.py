# file: 5.simpleSudoku.py
# fails: generateSimpleSudoku

def generateSimpleSudoku(difficulty):
    board = [[(3 * row + row // 3 + col) % 9 + 1 for col in range(9)] for row in range(9)]
    for place in random.sample(range(81), int(difficulty * 20)):
        board[place // 9][place % 9] = 0
    return board
