file: 3.isLegalSudoku.py
sequence: note
parts:
  areLegalValues:
    points: 10
    call: areLegalValues(values)
    domain: are_nine_ints(values)
    tests:
      - {name: examples, for: values in EXAMPLE_VALUES, show: public, weight: 0}
      - {name: blanks and repeats, for: values in values_in_range()}
      - {name: values outside 0 to 9, for: values in values_of_any_range()}
  isLegalRow:
    points: 5
    call: isLegalRow(board, row)
    domain: is_board(board) and row in range(9)
    highlight: faults(board, ROWS[row])
    helpers: [areLegalValues(values)]
    probe: board, row, values in legal_units(ROWS)
    tests:
      - {name: examples, for: "board, row in example_units(ROWS)", show: public, weight: 0}
      - {name: every row, for: "board, row in unit_cases(ROWS)"}
  isLegalCol:
    points: 5
    call: isLegalCol(board, col)
    domain: is_board(board) and col in range(9)
    highlight: faults(board, COLS[col])
    helpers: [areLegalValues(values)]
    probe: board, col, values in legal_units(COLS)
    tests:
      - {name: examples, for: "board, col in example_units(COLS)", show: public, weight: 0}
      - {name: every column, for: "board, col in unit_cases(COLS)"}
  isLegalBlock:
    points: 5
    call: isLegalBlock(board, block)
    domain: is_board(board) and block in range(9)
    highlight: faults(board, BLOCKS[block])
    helpers: [areLegalValues(values)]
    probe: board, block, values in legal_units(BLOCKS)
    tests:
      - {name: examples, for: "board, block in example_units(BLOCKS)", show: public, weight: 0}
      - {name: every block, for: "board, block in unit_cases(BLOCKS)"}
  isLegalSudoku:
    points: 5
    call: isLegalSudoku(board)
    domain: is_board(board)
    highlight: faults(board, *UNITS)
    helpers: ["isLegalRow(board, i) for i in NINE", "isLegalCol(board, i) for i in NINE",
              "isLegalBlock(board, i) for i in NINE"]
    probe: board in [telling_board(), telling_board()]
    tests:
      - {name: examples, for: board in example_boards(), show: public, weight: 0}
      - {name: "every row, column and block", for: board in boards_by_fault()}
      - {name: boards from games in progress, for: board in boards_in_play(), show: secret}
