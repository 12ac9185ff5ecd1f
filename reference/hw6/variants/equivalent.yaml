- file: 1.mostFrequentWord.py
  function: mostFrequentWord
  before: runStart = 0
  after: runStart = -1
  reason: >-
    If the last word differs from the first, runStart becomes 0 at once. If not, the sorted words
    are all the same, and that word is the answer however long its run is taken to be.

- file: 3.isLegalSudoku.py
  function: areLegalValues
  before: return all(1 <= digit <= 9 for digit in digits) and len(set(digits)) == len(digits)
  after: return all(0 <= digit <= 9 for digit in digits) and len(set(digits)) == len(digits)
  reason: The line above takes the zeros out.

- file: 5.simpleSudoku.py
  function: generateSimpleSudoku
  before: &pattern >-
    board = [[digits[(3 * row + row // 3 + col) % 9] for col in range(9)] for row in range(9)]
  after: >-
    board = [[digits[(3 * row + row // 3 - col) % 9] for col in range(9)] for row in range(9)]
  reason: Each row runs through the digits backward. That is a solved board too, and any will do.

- file: 5.simpleSudoku.py
  function: generateSimpleSudoku
  before: *pattern
  after: >-
    board = [[digits[(3 * row - row // 3 + col) % 9] for col in range(9)] for row in range(9)]
  reason: Each band of rows is shifted the other way. That is a solved board too, and any will do.
