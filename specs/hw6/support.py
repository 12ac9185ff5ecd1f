"""Inputs and validators for Homework 6. Cases run from the edges and the smallest upward."""

import random
from collections import Counter
from itertools import combinations, permutations, product
from math import sqrt
from statistics import fmean, median, variance
from string import ascii_letters, ascii_lowercase, digits, punctuation

# Words

NON_LETTERS = punctuation + digits
EXAMPLE_TEXTS = ["It's on its last legs", "This is fun!", "one two\ntwo", "Well, well -- a  well."]


def is_graded_text(text):
    letters = set(text) - set(NON_LETTERS + " \n")
    return bool(letters) and letters <= set(ascii_letters)


def plain_texts():
    """Texts that every way of finding the words agrees on, each with its words."""
    # Both ends decide the winner, so that losing a word is a wrong answer and not a wrong design.
    texts = ["YOU SEE I SAW YOU AND I SAW YOU", "TO BE OR NOT TO BE IS UP TO"]
    return [(text, text.split()) for text in texts]


def close_race(size):
    """Shuffled words in any case, several of which are about as frequent as the winner."""
    letters = random.choice(["ab", "xyz", ascii_lowercase])
    words = ["".join(random.choices(letters, k=random.randint(1, 6))) for _ in range(size)]
    words = [word for word in words for _ in range(random.randint(1, 4))]
    random.shuffle(words)
    return [random.choice([word, word.upper(), word.title()]) for word in words]


def is_tied(text):
    counts = list(Counter(text.upper().split()).values())
    return counts.count(max(counts)) > 1


def tidy_texts(tied):
    """Letters and single spaces."""
    texts = [" ".join(words) for size in (1, 2, 3, 4) for words in product("abc", repeat=size)]
    texts += ["A", "Hi", "a B", "B a", "a b B", "b aa", "ab a", "a ab ab", "a ba ca ca", "ab ba ba"]
    texts += [("c " * c + "a " * a + "b " * b)[:-1] for a, b, c in product((1, 2, 3), repeat=3)]
    texts += [ascii_letters, " ".join("a" * 9 + "b" * 10)]
    texts += [" ".join(close_race(size)) for size in range(2, 8) for _ in range(8)]
    return [text for text in texts if is_tied(text) == tied]


def roughened(word):
    """The word, perhaps with non-letters in it, and then a gap."""
    for mark in random.choices(NON_LETTERS, k=random.choice([0, 0, 1, 2])):
        place = random.randint(0, len(word))
        word = word[:place] + mark + word[place:]
    return word + random.choice([" ", " ", " ", "\n", "  ", " \n", " ... "])


def tricky_texts():
    texts = tidy_texts(tied=True)
    texts += ["a ", " a", "a\n", "\na", "a  b", "a\nb", "b\na\nb", "a - b", "a.", "'a", "a 1 1"]
    texts += [f"a{mark}b" for mark in NON_LETTERS]
    for gap in ["  ", "   ", "\n", "\n\n", " \n", "\n ", " - ", ". ", ".\n", " 42 ", "--"]:
        texts += [gap.join(words) for words in ("ba", "abb", "bcab", ["", "b", "c", ""])]
    texts += ["a!?b", "a b. b,", "a (b) b", "b's bs a a", "a a b1 b2 b3", "a\\nb", "z" + " " * 9]
    for size, ending, _ in product(range(1, 7), ["", " \n"], range(5)):
        texts.append("".join(map(roughened, close_race(size))).rstrip(ending))
    # Two thousand words, of which the very last decides the winner.
    words = ["Of", "to"] * 300 + ["".join(random.choices("abcdwxyz", k=3)) for _ in range(1399)]
    random.shuffle(words)
    words = [word + random.choice([" "] * 8 + [", ", ".\n"]) for word in words]
    return [*texts, "".join(words) + "to"]


# Mastermind

COLOURS = range(1, 7)
EXAMPLE_GAMES = [([3, 4, 5, 6], guess) for guess in ([3, 3, 4, 6], [3, 4, 5, 6], [6, 5, 4, 3])]
EXAMPLE_GAMES += [([1, 1, 2, 3], guess) for guess in ([5, 5, 6, 6], [2, 2, 4, 4], [2, 4, 1, 1])]


def are_pegs(pegs):
    return len(pegs) == 4 and all(peg in COLOURS for peg in pegs)


def patterns(colours):
    """Every game with that many colours, but for those that only rename the colours of another."""
    found = [[0]]
    for _ in range(7):
        found = [[*pegs, peg] for pegs in found for peg in range(min(max(pegs) + 2, colours))]
    return [pegs for pegs in found if max(pegs) == colours - 1]


def painted(pattern):
    """The code and the guess that a pattern of eight pegs gives in random colours."""
    palette = random.sample(COLOURS, 6)
    return [palette[peg] for peg in pattern[:4]], [palette[peg] for peg in pattern[4:]]


def games_without_repeats():
    every = [[0, 1, 2, 3, *guess] for guess in permutations(range(6), 4)]
    return [painted(pegs) for pegs in every if [p for p in pegs if p > 3] in ([], [4], [4, 5])]


def games_with_repeats():
    games = [([code] * 4, [guess] * 4) for code, guess in product(COLOURS, repeat=2)]
    chosen = patterns(2) + random.sample(patterns(3), 400) + random.sample(patterns(4), 250)
    chosen += [random.choices(range(6), k=8) for _ in range(100)]
    return games + [painted(pattern) for pattern in chosen]


# Sudoku: a unit is the nine cells of a row, a column or a block.

NINE = range(9)
DIGITS = range(1, 10)
CELLS = list(product(NINE, NINE))
ROWS = [[(row, col) for col in NINE] for row in NINE]
COLS = [[(row, col) for row in NINE] for col in NINE]
BLOCKS = [[(b // 3 * 3 + i // 3, b % 3 * 3 + i % 3) for i in NINE] for b in NINE]
UNITS = ROWS + COLS + BLOCKS
UNITS_OF = {cell: [unit for unit in UNITS if cell in unit] for cell in CELLS}

HANDOUT, SOLVED = (
    [[int(digit) for digit in text[start : start + 9]] for start in range(0, 81, 9)]
    for text in (
        "530070000600195000098000060800060003400803001700020006060000280000419005000080079",
        "534678912672195348198342567859761423426853791713924856961537284287419635345286179",
    )
)
EXAMPLE_VALUES = [list(DIGITS), *([5, 3, 0, 0, 7, 0, 0, 0, last] for last in (0, 5, 10))]


def are_nine_ints(values):
    return isinstance(values, list) and [type(value) for value in values] == [int] * 9


def is_board(board):
    return isinstance(board, list) and len(board) == 9 and all(map(are_nine_ints, board))


def values_at(board, cells):
    return [board[row][col] for row, col in cells]


def faults(board, *units):
    """The cells that make any of these units illegal."""
    found = set()
    for unit in units:
        values = values_at(board, unit)
        for cell, value in zip(unit, values, strict=True):
            if value != 0 and (value not in DIGITS or values.count(value) > 1):
                found.add(cell)
    return sorted(found)


def filled(cells, values, board=([0] * 9,) * 9):
    """A copy of the board with those values in those cells."""
    board = [row[:] for row in board]
    for (row, col), value in zip(cells, values, strict=True):
        board[row][col] = value
    return board


def shuffled_lines():
    """An order of the rows, or of the columns, that keeps the blocks together."""
    bands = random.sample((0, 3, 6), 3)
    return [band + line for band in bands for line in random.sample(range(3), 3)]


def legal_board(blank_cells=()):
    """A random solved board, but for those cells."""
    rows, cols, names = shuffled_lines(), shuffled_lines(), random.sample(DIGITS, 9)
    board = [[names[SOLVED[row][col] - 1] for col in cols] for row in rows]
    return filled(blank_cells, [0] * len(blank_cells), board)


def legal_values(blanks):
    return random.sample(random.sample(DIGITS, 9 - blanks) + [0] * blanks, 9)


def placed(value, positions, values=(0,) * 9):
    return [value if position in positions else values[position] for position in NINE]


def values_in_range():
    cases = [[0] * 9, *(placed(digit, places) for places in ([0], [0, 1]) for digit in DIGITS)]
    cases += [placed(random.choice(DIGITS), pair) for pair in combinations(NINE, 2)]
    cases += [placed(random.choice(DIGITS), random.sample(NINE, count)) for count in range(3, 10)]
    cases += [list(DIGITS), list(reversed(DIGITS)), [1, 1, 2, 2, 0, 0, 0, 0, 0]]
    cases += [[5] * 9, [1, 2, 4, 4, 4, 6, 7, 8, 9]]  # These add up to 45, as a full unit does.
    cases += [legal_values(blanks) for blanks in reversed(NINE) for _ in range(4)]
    for pair in combinations(NINE, 2):
        values = legal_values(random.choice([0, 0, 1, 2, 4]))
        cases.append(placed(values[pair[0]] or max(values), pair, values))
    return cases


def values_of_any_range():
    cases = [placed(value, [position]) for value in (0, 9, -1, 10) for position in NINE]
    cases += [placed(value, [4]) for value in [*range(-11, 13), 19, 45, 99, 100, -100, 1000]]
    cases += [[-1] * 9, [10] * 9, list(range(2, 11)), list(range(-1, 8)), list(NINE)]
    for position, value in product(NINE, (-1, 10, -9, 12)):
        cases.append(placed(value, [position], legal_values(random.choice([0, 0, 1, 4]))))
    return cases


def telling_board():
    """A legal board on which the values given to a helper show which unit they came from."""
    while True:
        board = legal_board(random.sample(CELLS, 36))
        contents = {tuple(sorted(values_at(board, unit))) for unit in UNITS}
        if len(contents) == len(UNITS) and all(0 < values.count(0) < 8 for values in contents):
            return board


def legal_units(units):
    board = telling_board()
    return [(board, index, values_at(board, unit)) for index, unit in enumerate(units)]


def example_units(units):
    spoilt = filled([units[5][0], units[5][8]], [2, 2], HANDOUT)
    return [(HANDOUT, 0), (HANDOUT, 5), (spoilt, 5), (spoilt, 1)]


def unit_cases(units):
    """Boards with a unit's index. Each cell, and each pair of positions, is at fault in one."""
    cases = [(filled([], []), index) for index in NINE]
    for (index, unit), position in product(enumerate(units), NINE):
        pair = [unit[position], unit[(position + 1 + index % 4) % 9]]
        cases.append((filled(pair, [random.choice(DIGITS)] * 2), index))
    for index, unit in enumerate(units):
        boards = [filled([random.choice(unit)], [value]) for value in (-1, 10)]
        boards += [HANDOUT, filled(unit, placed(9, [index % 8], DIGITS), legal_board())]
        # A legal unit, although everything around it is illegal.
        boards += [filled(unit, legal_values(0), [[index + 1] * 9] * 9)]
        boards += [filled(unit, legal_values(4), [[10] * 9] * 9)]
        cases += [(board, index) for board in boards]
    return cases


def lone_pairs(unit):
    """The pairs of cells that have this unit in common, and no other."""
    return [(a, b) for a, b in combinations(unit, 2) if sum(b in u for u in UNITS_OF[a]) == 1]


def example_boards():
    slips = [((0, 6), 7), ((8, 0), 4), ((0, 2), 6)]  # In a row, a column and a block.
    return [HANDOUT, SOLVED, *(filled([cell], [value], HANDOUT) for cell, value in slips)]


def boards_by_fault():
    boards = [filled(cells, [9] * len(cells)) for cells in ([], CELLS[:1], CELLS[:2], CELLS[::40])]
    for unit, end in product(UNITS, (0, -1)):
        boards.append(filled(lone_pairs(unit)[end], [random.choice(DIGITS)] * 2))
    boards += [filled([cell], [value]) for cell in [(0, 0), (5, 3), (8, 8)] for value in (-1, 10)]
    boards.append(filled([*ROWS[0][:8], (4, 8)], DIGITS))  # Legal, though it cannot be finished.
    # Full boards: only the blocks are wrong, only the columns, only the rows, and then everything.
    shifted = [[(row + col) % 9 + 1 for col in NINE] for row in NINE]
    stacked = filled([], [], SOLVED[:3] * 3)
    turned = [values_at(stacked, col) for col in COLS]
    return [*boards, *example_boards(), shifted, stacked, turned, filled(CELLS, [5] * 81)]


def boards_in_play():
    """Legal boards, and boards with a repeat in just one unit."""
    boards = [legal_board(random.sample(CELLS, blanks)) for blanks in (75, 60, 45, 30, 15, 1, 0)]
    for unit in UNITS:
        board, digit = legal_board(random.sample(CELLS, 25)), random.choice(DIGITS)
        board = [[0 if value == digit else value for value in row] for row in board]
        boards.append(filled(random.choice(lone_pairs(unit)), [digit] * 2, board))
    return boards


# Simple Sudoku

# Blanks that leave just one opening move: in row 5, and in block 2.
ROW_FIRST = [(0, 2), (0, 7), (1, 1), (1, 6), (4, 1), (4, 6), (4, 7), (5, 2)]
BLOCK_FIRST = [(1, 0), (1, 6), (2, 0), (2, 1), (6, 6), (6, 7), (7, 2), (7, 7), (8, 1), (8, 2)]


def long_puzzles():
    """Boards that each of the 27 units alone can open, then boards with no full unit left."""
    shapes = []
    for shape, down, across in product([ROW_FIRST, BLOCK_FIRST], (0, 3, 6), range(3)):
        rows = [(row // 3 * 3 + down) % 9 + (row + across) % 3 for row in NINE]
        shapes.append([(rows[row], (col + 3 * across) % 9) for row, col in shape])
    shapes += [[(col, row) for row, col in shape] for shape in shapes[:9]]
    for _ in range(4):
        shapes.append(blanks := [])
        for cell in random.sample(CELLS, 81):
            if any(set(unit).isdisjoint(blanks) for unit in UNITS_OF[cell]):
                blanks.append(cell)
    return [legal_board(shape) for shape in sorted(shapes, key=len)]


def blanks_of(board):
    return [(row, col) for row, col in CELLS if board[row][col] == 0]


def allowed_values(board, cell):
    """The value missing from each unit in which this cell is the only blank."""
    contents = (values_at(board, unit) for unit in UNITS_OF[cell])
    return [sum(DIGITS) - sum(values) for values in contents if values.count(0) == 1]


def check_moves(board, moves):
    assert isinstance(moves, list), "Return a list of moves. A solved board needs none: `[]`."
    for number, move in enumerate(moves, start=1):
        it = f"Move {number}, `{move!r:.40}`,"
        shaped = isinstance(move, list) and [type(item) for item in move] == [int] * 3
        assert shaped, f"{it} is not a list of three ints, `[row, col, value]`."
        row, col, value = move
        assert (row, col) in UNITS_OF, f"{it} is off the board: rows and columns run from 0 to 8."
        assert board[row][col] == 0, f"{it} fills a cell that already holds {board[row][col]}."
        allowed = allowed_values(board, (row, col))
        assert allowed, f"{it} is too early: its row, column and block each have another blank."
        assert value in allowed, f"{it} has the wrong value: {allowed[0]} is the one missing there."
        board = filled([(row, col)], [value], board)
    left = blanks_of(board)
    return not left or "The moves end too soon: row {}, column {} is still blank.".format(*left[0])


def check_simple(difficulty, board):
    it = f"A board of difficulty {difficulty}"
    assert is_board(board), f"{it} is not a list of nine rows, each a list of nine ints."
    bad = faults(board, *UNITS)
    assert not bad, f"{it} is illegal: the value at (row, col) {bad[0]} repeats or is not 0 to 9."
    while ready := next((cell for cell in blanks_of(board) if allowed_values(board, cell)), None):
        board = filled([ready], allowed_values(board, ready)[:1], board)
    assert not faults(board, *UNITS), f"{it} cannot be solved: filling it in repeats a value."
    left = len(blanks_of(board))
    stuck = "no row, column or block has exactly one"
    assert not left, f"{it} is not simple: with {left} blanks still to fill, {stuck}."


def check_random_boards(difficulty, boards):
    for board in boards:
        check_simple(difficulty, board)
    # An easy board may be a hard-coded solved one, with no blanks to vary.
    varied = difficulty < 0.5 or len(boards) == 1 or any(board != boards[0] for board in boards)
    return varied or f"Every board of difficulty {difficulty} is the same. Choose it at random."


def clearly_more(these, those, errors):
    """Whether one average is a move or more above the other, and by that many standard errors."""
    error = sqrt(variance(these) / len(these) + variance(those) / len(those))
    return fmean(these) - fmean(those) >= max(1, errors * error)


def check_rising_difficulty(boards_by_difficulty):
    moves = {}
    for difficulty, boards in boards_by_difficulty.items():
        for board in boards:
            check_simple(difficulty, board)
        moves[difficulty] = [len(blanks_of(board)) for board in boards]
    if len(moves) == 1:
        return True
    easy, middle, hard = moves.values()
    averages = ", ".join(f"{fmean(counts):.1f} at {level}" for level, counts in moves.items())
    refusal = f"A higher difficulty must take clearly more moves. Your boards average {averages}."
    # No simple board has more than 21 blanks, so the middle may well equal the top.
    in_order = not clearly_more(easy, middle, 5) and not clearly_more(middle, hard, 5)
    in_general = median(hard) > median(easy)  # a few boards must not carry the average
    return (in_order and in_general and clearly_more(hard, easy, 2.5)) or refusal
