file: 5.simpleSudoku.py
anywhere: true
parts:
  solveSimpleSudoku:
    points: 3
    bonus: true
    call: solveSimpleSudoku(board)
    unchanged: 50%
    tests:
      - name: one blank or none
        for: board in map(legal_board, [[(0, 2)], [(7, 4)], []])
        show: public
        weight: 0
      - name: a few blanks
        for: |-
          board in map(legal_board, [
            [], [(0, 0)], [(8, 8)], [(2, 6)],
            [(0, 0), (1, 0)],                  # Only a row can start,
            [(0, 0), (0, 1)],                  # only a column,
            [(0, 0), (0, 8), (8, 0), (8, 8)],  # only a block.
            ROWS[4], COLS[4],
          ])
        check: check_moves(board, result)
      - name: moves that depend on earlier moves
        for: board in long_puzzles()
        check: check_moves(board, result)
        hint: After each move, look at every row, column and block again.

  generateSimpleSudoku:
    points: 2
    bonus: true
    # Students may fill a board by backtracking. Each test starts with a single board, so that an
    # endless loop is found before the budget grows with the number of boards.
    limits: {steps: 20000000, slowdown: 20000, warn_above: 150}
    tests:
      - name: nine rows
        call: generateSimpleSudoku(0.5)
        check: isinstance(result, list) and len(result) == 9 or "A board is a list of nine rows."
        show: public
        weight: 0
      # Each board is copied at once, in case the next call reuses its lists.
      - name: random simple boards
        call: "[[row[:] for row in generateSimpleSudoku(difficulty)] for _ in range(count)]"
        for: difficulty, count in [(1.0, 1), (0.0, 5), (0.1, 5), (0.5, 5), (0.8, 5), (1.0, 5)]
        check: check_random_boards(difficulty, result)
      - name: more moves as difficulty rises
        call: |-
          {d: [[row[:] for row in generateSimpleSudoku(d)] for _ in range(count)]
           for d, count in counts}
        for: counts in [[(1.0, 1)], [(0.0, 25), (0.5, 10), (1.0, 25)]]
        check: check_rising_difficulty(result)
