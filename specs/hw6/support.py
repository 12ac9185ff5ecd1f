"""Inputs and validators for Homework 6. Cases run from the edges and the smallest upward."""

import random
from itertools import combinations, permutations, product
from math import sqrt
from statistics import fmean, variance
from string import ascii_letters, ascii_lowercase, digits, punctuation

# Words

NON_LETTERS = punctuation + digits
EXAMPLE_TEXTS = ["It's on its last legs", "This is fun!", "one two\ntwo", "Well, well -- a  well."]


def is_graded_text(text):
    characters = set(text)
    allowed = set(ascii_letters + NON_LETTERS + " \n")
    return characters <= allowed and not characters.isdisjoint(ascii_letters)


def plain_texts():
    """Texts that every way of finding the words agrees on, each with its words."""
    texts = ["THE CAT SAW THE DOG AND THE DOG SAW A BIRD", "TO BE OR NOT TO BE THAT IS IT TO ME"]
    return [(text, text.split()) for text in texts]


def random_word(letters=ascii_lowercase, longest=6):
    return "".join(random.choices(letters, k=random.randint(1, longest)))


def close_race(size):
    """Shuffled words, several of which are about as frequent as the winner."""
    letters = random.choice(["ab", "xyz", ascii_lowercase])
    words = [random_word(letters) for _ in range(size)]
    words = [word for word in words for _ in range(random.randint(1, 4))]
    return random.sample(words, len(words))


def tidy_texts():
    """Letters and single spaces."""
    texts = [" ".join(words) for size in (1, 2, 3, 4) for words in product("abc", repeat=size)]
    texts += ["A", "Hi", "a B", "B a", "a b B", "b aa", "ab a", "a ab ab", "a ba ca ca", "ab ba ba"]
    texts += [ascii_letters, "pneumonoultramicroscopicsilicovolcanoconiosis"]
    for counts in product((1, 2, 3), repeat=3):
        texts.append(" ".join(["c"] * counts[0] + ["a"] * counts[1] + ["b"] * counts[2]))
    texts.append(" ".join(["a"] * 9 + ["b"] * 10))
    for size in sorted(list(range(2, 8)) * 8):
        cases = [str.lower, str.upper, str.title]
        texts.append(" ".join(random.choice(cases)(word) for word in close_race(size)))
    return texts


def messy_texts():
    texts = ["a ", " a", "a\n", "\na", "a  b", "a\nb", "b\na\nb", "a - b", "a.", "'a", "a 1 1"]
    texts += [f"a{mark}b" for mark in NON_LETTERS]
    for gap in ["  ", "   ", "\n", "\n\n", " \n", "\n ", " - ", ". ", ".\n", " 42 ", "--"]:
        texts += [gap.join(words) for words in ("ba", "abb", "bcab", ["", "b", "c", ""])]
    texts += ["a!?b", "a b. b,", "a (b) b", "b's bs a a", "a a b1 b2 b3", "a\\nb", "z" + " " * 9]
    for size in sorted(list(range(1, 7)) * 10):
        texts.append("".join(map(roughened, close_race(size))).rstrip(random.choice(["", " \n"])))
    return [*texts, long_text()]


def roughened(word):
    """The word in any case, perhaps with non-letters in it, and then a gap."""
    characters = [random.choice([letter, letter.upper()]) for letter in word]
    for mark in random.choices(NON_LETTERS, k=random.choice([0, 0, 1, 2])):
        characters.insert(random.randint(0, len(characters)), mark)
    return "".join(characters) + random.choice([" ", " ", " ", "\n", "  ", " \n", " ... "])


def long_text():
    """Two thousand words, of which the very last decides the winner."""
    words = ["Of"] * 300 + ["to"] * 300 + [random_word("abcdwxyz", 3) for _ in range(1399)]
    random.shuffle(words)
    return "".join(word + random.choice([" "] * 8 + [", ", ".\n"]) for word in words) + "to"


# Mastermind

COLOURS = range(1, 7)
EXAMPLE_GAMES = [
    ([3, 4, 5, 6], [3, 3, 4, 6]),
    ([1, 2, 3, 4], [1, 2, 3, 4]),
    ([1, 2, 3, 4], [4, 3, 2, 1]),
    ([1, 1, 2, 2], [5, 5, 6, 6]),
    ([1, 1, 2, 3], [2, 4, 1, 1]),
]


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
    pegs = [palette[peg] for peg in pattern]
    return pegs[:4], pegs[4:]


def games_without_repeats():
    guesses = [
        guess
        for guess in permutations(range(6), 4)
        if [peg for peg in guess if peg > 3] in ([], [4], [4, 5])
    ]
    return [painted([0, 1, 2, 3, *guess]) for guess in guesses]


def games_with_repeats():
    games = [([code] * 4, [guess] * 4) for code, guess in product(COLOURS, repeat=2)]
    chosen = patterns(2) + random.sample(patterns(3), 400) + random.sample(patterns(4), 250)
    chosen += [random.choices(range(6), k=8) for _ in range(100)]
    return games + [painted(pattern) for pattern in chosen]


# Sudoku: a unit is the nine cells of a row, a column or a block.

NINE = range(9)
DIGITS = range(1, 10)
ROWS = [[(row, col) for col in NINE] for row in NINE]
COLS = [[(row, col) for row in NINE] for col in NINE]
BLOCKS = [[(b // 3 * 3 + i // 3, b % 3 * 3 + i % 3) for i in NINE] for b in NINE]
UNITS = ROWS + COLS + BLOCKS
CELLS = list(product(NINE, NINE))
UNIT_NAMES = [f"{kind} {index}" for kind in ("row", "column", "block") for index in NINE]
UNITS_OF = {cell: [unit for unit in UNITS if cell in unit] for cell in CELLS}

HANDOUT = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
EXAMPLE_VALUES = [
    [1, 2, 3, 4, 5, 6, 7, 8, 9],
    [5, 3, 0, 0, 7, 0, 0, 0, 0],
    [5, 3, 0, 0, 7, 0, 0, 5, 0],
    [5, 3, 0, 0, 10, 0, 0, 0, 0],
]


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


def parsed(text):
    return [[int(digit) for digit in text[row * 9 : row * 9 + 9]] for row in NINE]


def filled(cells, values, board=None):
    """A copy of the board, or an empty one, with those values in those cells."""
    board = [row[:] for row in board or [[0] * 9] * 9]
    for (row, col), value in zip(cells, values, strict=True):
        board[row][col] = value
    return board


def blanked(board, cells):
    return filled(cells, [0] * len(cells), board)


def shuffled_lines():
    """An order of the rows, or of the columns, that keeps the blocks together."""
    bands = random.sample(range(3), 3)
    return [3 * band + line for band in bands for line in random.sample(range(3), 3)]


def solved_board():
    board, names = parsed(SOLVED), random.sample(DIGITS, 9)
    rows, cols = shuffled_lines(), shuffled_lines()
    return [[names[board[row][col] - 1] for col in cols] for row in rows]


def legal_board(blanks):
    return blanked(solved_board(), random.sample(CELLS, blanks))


def legal_values(blanks):
    return random.sample(random.sample(DIGITS, 9 - blanks) + [0] * blanks, 9)


def placed(value, positions, values=(0,) * 9):
    return [value if position in positions else values[position] for position in NINE]


def values_in_range():
    cases = [[0] * 9, *(placed(digit, [digit - 1]) for digit in DIGITS)]
    cases += [placed(digit, [0, 1]) for digit in DIGITS]
    cases += [placed(random.choice(DIGITS), pair) for pair in combinations(NINE, 2)]
    cases += [placed(random.choice(DIGITS), random.sample(NINE, count)) for count in range(3, 10)]
    cases += [list(DIGITS), list(reversed(DIGITS)), [1, 1, 2, 2, 0, 0, 0, 0, 0]]
    cases += [[5] * 9, [1, 2, 4, 4, 4, 6, 7, 8, 9]]  # These add up to 45, as a full unit does.
    cases += [legal_values(blanks) for blanks in reversed(NINE) for _ in range(4)]
    for pair in combinations(NINE, 2):
        values = legal_values(random.choice([0, 0, 1, 2, 4]))
        cases.append(placed(random.choice([value for value in values if value]), pair, values))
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
        board = legal_board(36)
        contents = {tuple(sorted(values_at(board, unit))) for unit in UNITS}
        if len(contents) == len(UNITS) and all(0 < values.count(0) < 8 for values in contents):
            return board


def legal_units(units):
    board = telling_board()
    return [(board, index, values_at(board, unit)) for index, unit in enumerate(units)]


def example_units(units):
    handout = parsed(HANDOUT)
    spoilt = filled([units[5][0], units[5][8]], [2, 2], handout)
    return [(handout, 0), (handout, 5), (spoilt, 5), (spoilt, 1)]


def unit_cases(units):
    """Boards with a unit's index. Each cell, and each pair of positions, is at fault in one."""
    cases = [(filled([], []), index) for index in NINE]
    for index, unit in enumerate(units):
        for position in NINE:
            pair = [unit[position], unit[(position + 1 + index % 4) % 9]]
            cases.append((filled(pair, [random.choice(DIGITS)] * 2), index))
    for index, unit in enumerate(units):
        cases += [(filled([random.choice(unit)], [value]), index) for value in (-1, 10)]
    cases += [(parsed(HANDOUT), index) for index in NINE]
    for index, unit in enumerate(units):
        # A legal unit, although everything around it is illegal.
        cases.append((filled(unit, legal_values(0), [[index + 1] * 9] * 9), index))
        cases.append((filled(unit, legal_values(4), [[10] * 9] * 9), index))
        # A full unit with one repeat.
        board = solved_board()
        source, target = random.sample(unit, 2)
        cases.append((filled([target], values_at(board, [source]), board), index))
    return cases


def lone_pairs(unit):
    """The pairs of cells that have this unit in common, and no other."""
    pairs = combinations(unit, 2)
    return [(a, b) for a, b in pairs if sum(b in other for other in UNITS_OF[a]) == 1]


def example_boards():
    handout = parsed(HANDOUT)
    slips = [((0, 6), 7), ((8, 0), 4), ((0, 2), 6)]  # In a row, a column and a block.
    return [handout, parsed(SOLVED), *(filled([cell], [value], handout) for cell, value in slips)]


def boards_by_fault():
    boards = [filled([], []), filled([(0, 0)], [9]), filled([(0, 0), (4, 4), (8, 8)], [1, 1, 1])]
    for unit in UNITS:
        pairs = lone_pairs(unit)
        boards += [filled(pair, [random.choice(DIGITS)] * 2) for pair in (pairs[0], pairs[-1])]
    boards += [filled([cell], [value]) for cell in [(0, 0), (5, 3), (8, 8)] for value in (-1, 10)]
    boards += [
        filled(cells, [1] * len(cells)) for cells in ([(0, 0), (0, 1)], CELLS[:2] + CELLS[9:10])
    ]
    boards.append(filled([*ROWS[0][:8], (4, 8)], DIGITS))  # Legal, though it cannot be finished.
    boards += example_boards()
    boards += [legal_board(blanks) for blanks in (70, 40, 1)]
    # Full boards: only the blocks are wrong, only the columns, only the rows, and then everything.
    shifted = [[(row + col) % 9 + 1 for col in NINE] for row in NINE]
    stacked = parsed(SOLVED[:27] * 3)
    turned = [values_at(stacked, col) for col in COLS]
    return [*boards, shifted, stacked, turned, [[5] * 9 for _ in NINE]]


def boards_in_play():
    """Legal boards, and boards on which just one unit holds a repeat or one cell is out of range."""
    boards = [legal_board(blanks) for blanks in (75, 60, 45, 30, 15, 5, 0)]
    for unit in UNITS:
        board, digit = legal_board(random.randint(0, 50)), random.choice(DIGITS)
        board = [[0 if value == digit else value for value in row] for row in board]
        boards.append(filled(random.choice(lone_pairs(unit)), [digit] * 2, board))
    return boards + [filled([random.choice(CELLS)], [bad], legal_board(20)) for bad in (-3, 11)]


# Simple Sudoku


def blanks_of(board):
    return [(row, col) for row, col in CELLS if board[row][col] == 0]


def allowed_values(board, cell):
    """The value missing from each unit in which this cell is the only blank."""
    contents = (values_at(board, unit) for unit in UNITS_OF[cell])
    return [sum(DIGITS) - sum(values) for values in contents if values.count(0) == 1]


def played_out(board):
    """The board once no move is left."""
    board, moved = filled([], [], board), True
    while moved:
        moved = False
        for row, col in blanks_of(board):
            if values := allowed_values(board, (row, col)):
                board[row][col], moved = values[0], True
    return board


def first_illegal_unit(board):
    named = zip(UNIT_NAMES, UNITS, strict=True)
    return next((name for name, unit in named if faults(board, unit)), None)


def why_not_simple(board):
    """The end of a sentence about the board, or None if it is simple."""
    if not is_board(board):
        return "is not a list of nine rows, each a list of nine ints"
    if unit := first_illegal_unit(board):
        return f"is not legal: {unit} holds a repeat, or a value outside 0 to 9"
    end = played_out(board)
    if unit := first_illegal_unit(end):
        return f"cannot be solved: filling in the missing values puts a repeat in {unit}"
    if left := len(blanks_of(end)):
        return (
            f"is not simple: the moves run out with {left} blanks left, "
            "when no row, column or block has exactly one blank"
        )
    return None


def is_simple(board):
    return why_not_simple(board) is None


def simple_board(most_blanks):
    board, left = solved_board(), most_blanks
    for row, col in random.sample(CELLS, len(CELLS)):
        if left and any(0 not in values_at(board, unit) for unit in UNITS_OF[row, col]):
            board[row][col], left = 0, left - 1
    return board


def nearly_solved_boards():
    return [blanked(parsed(SOLVED), cells) for cells in ([(0, 2)], [(7, 4)], [])]


def short_puzzles():
    shapes = [[], [(0, 0)], [(8, 8)], [(2, 6)]]
    shapes += [[(0, 0), (1, 0)], [(0, 0), (0, 1)]]  # Only a row can start; only a column.
    shapes += [[(0, 0), (0, 8), (8, 0), (8, 8)]]  # Only a block.
    shapes += [ROWS[4], COLS[4]]
    return [blanked(solved_board(), shape) for shape in shapes]


def long_puzzles():
    return [simple_board(blanks) for blanks in (6, 9, 12, 15, 18, 27, 27, 27)]


def why_not_allowed(board, move):
    """The end of a sentence about the move, or None if it follows the rule."""
    if not isinstance(move, list) or [type(item) for item in move] != [int] * 3:
        return "is not a list of three ints, `[row, col, value]`"
    row, col, value = move
    if (row, col) not in UNITS_OF:
        return "is off the board: rows and columns run from 0 to 8"
    if board[row][col] != 0:
        return f"fills row {row}, column {col}, which already holds {board[row][col]}"
    allowed = allowed_values(board, (row, col))
    if not allowed:
        return "comes too early: that cell is not yet the only blank in its row, column or block"
    if value not in allowed:
        return f"has the wrong value: the one that is missing there is {allowed[0]}"
    return None


def check_moves(board, moves):
    if not isinstance(moves, list):
        return "Return a list of moves, each `[row, col, value]`. A solved board needs `[]`."
    for number, move in enumerate(moves, start=1):
        if reason := why_not_allowed(board, move):
            return f"Move {number}, `{move!r:.40}`, {reason}."
        board = filled([move[:2]], move[2:], board)
    if blanks := blanks_of(board):
        row, col = blanks[0]
        return f"The moves end too soon: row {row}, column {col} is still blank."
    return True


def check_boards(difficulties, boards):
    if not isinstance(boards, list) or len(boards) != len(difficulties):
        return "Each call must return one board."
    for difficulty, board in zip(difficulties, boards, strict=True):
        if reason := why_not_simple(board):
            return f"A board of difficulty {difficulty} {reason}."
    return True


def check_random_boards(difficulty, boards):
    if (verdict := check_boards([difficulty] * 5, boards)) is not True:
        return verdict
    # An easy board may be a hard-coded solved one, with no blanks to vary.
    if difficulty >= 0.5 and all(board == boards[0] for board in boards):
        return f"Five calls with difficulty {difficulty} gave the same board. Choose it at random."
    return True


def clearly_more(these, those, errors):
    """Whether one average is a move or more above the other, and by that many standard errors."""
    error = sqrt(variance(these) / len(these) + variance(those) / len(those))
    return fmean(these) - fmean(those) >= max(1, errors * error)


def check_rising_difficulty(difficulties, boards):
    if (verdict := check_boards(difficulties, boards)) is not True:
        return verdict
    moves = {difficulty: [] for difficulty in sorted(difficulties)}
    for difficulty, board in zip(difficulties, boards, strict=True):
        moves[difficulty].append(len(blanks_of(board)))
    easy, middle, hard = moves.values()
    # No simple board has many more than 20 blanks, so the middle may well equal either end.
    in_order = not clearly_more(easy, middle, 5) and not clearly_more(middle, hard, 5)
    if in_order and clearly_more(hard, easy, 2.5):
        return True
    averages = ", ".join(f"{fmean(counts):.1f} at {level}" for level, counts in moves.items())
    return f"A higher difficulty must take clearly more moves. Your boards average {averages}."
