"""The 60 fixed cases that every grader is given, over hw6's seven core functions."""

import copy
import runpy
from dataclasses import dataclass
from functools import cache
from typing import Any

from benchmarks import REPOSITORY

WORDS = "1.mostFrequentWord.py"
MASTERMIND = "2.mastermindScore.py"
SUDOKU = "3.isLegalSudoku.py"
CORE_FILES = (WORDS, MASTERMIND, SUDOKU)


@dataclass(frozen=True)
class Function:
    name: str
    file: str
    parameters: str
    inputs: list[tuple[Any, ...]]


@dataclass(frozen=True)
class Case:
    file: str
    function: str
    arguments: tuple[Any, ...]
    expected: Any


def _solved() -> list[list[int]]:
    return [[(row * 3 + row // 3 + col) % 9 + 1 for col in range(9)] for row in range(9)]


def _in_play() -> list[list[int]]:
    return [[value * ((value + row) % 3 > 0) for value in _solved()[row]] for row in range(9)]


def _only(value: int, *cells: tuple[int, int]) -> list[list[int]]:
    return [[value * ((row, col) in cells) for col in range(9)] for row in range(9)]


_ROW_CLASH = _only(4, (2, 0), (2, 8))
_COL_CLASH = _only(9, (0, 6), (8, 6))
_BLOCK_CLASH = _only(1, (3, 6), (5, 8))
_TEN = _only(10, (8, 8))
_TEXTS = [
    "one",
    "a b b",
    "This is a test and this is only a test",
    "pear apple pear apple",
    "It's on its last legs",
    "Zoo [zoo] ZOO ant ant",
    "red\nblue\nblue\nred\nblue",
    "wide    gaps    and    more    gaps",
    "r2d2 rd 42 42 42 c3po",
    "in tin bin tin inn, " * 20 + "fin!",
]
_GAMES = (
    "3456 3346, 1234 1234, 1234 4321, 1111 2222, 1122 2211, "
    "1123 4511, 1234 5115, 1156 2314, 6612 6166, 2121 1111"
)
_VALUES = [
    [1, 2, 3, 4, 5, 6, 7, 8, 9],
    [0, 0, 0, 0, 0, 0, 0, 0, 0],
    [5, 3, 0, 0, 7, 0, 0, 0, 0],
    [1, 2, 3, 4, 5, 6, 7, 8, 1],
    [0, 9, 0, 0, 0, 0, 9, 0, 0],
    [0, 0, 4, 4, 0, 0, 0, 0, 0],
    [1, 2, 3, 4, 5, 6, 7, 8, 10],
    [0, 0, 0, -1, 0, 0, 0, 0, 0],
]


def _units(clash: list[list[int]], index: int) -> list[tuple[Any, ...]]:
    legal = [(_solved(), 0), (_solved(), 8), (_in_play(), 4), (_in_play(), 7), (clash, index + 1)]
    return [*legal, (clash, index), (_TEN, 8), (_only(-1, (0, 0)), 0)]


_BOARDS = [_solved(), _in_play(), _only(0), _only(7, (0, 0), (4, 4))]
_BOARDS += [_ROW_CLASH, _COL_CLASH, _BLOCK_CLASH, _TEN]

FUNCTIONS = (
    Function("mostFrequentWord", WORDS, "text", [(text,) for text in _TEXTS]),
    Function(
        "mastermindScore",
        MASTERMIND,
        "code, guess",
        [tuple(list(map(int, pegs)) for pegs in game.split()) for game in _GAMES.split(",")],
    ),
    Function("areLegalValues", SUDOKU, "values", [(values,) for values in _VALUES]),
    Function("isLegalRow", SUDOKU, "board, row", _units(_ROW_CLASH, 2)),
    Function("isLegalCol", SUDOKU, "board, col", _units(_COL_CLASH, 6)),
    Function("isLegalBlock", SUDOKU, "board, block", _units(_BLOCK_CLASH, 5)),
    Function("isLegalSudoku", SUDOKU, "board", [(board,) for board in _BOARDS]),
)


def cases() -> list[Case]:
    return [
        Case(function.file, function.name, arguments, answer(function, arguments))
        for function in FUNCTIONS
        for arguments in function.inputs
    ]


def answer(function: Function, arguments: tuple[Any, ...]) -> Any:
    return _reference(function.file)[function.name](*copy.deepcopy(arguments))


@cache
def _reference(file: str) -> dict[str, Any]:
    return runpy.run_path(str(REPOSITORY / "reference" / "hw6" / file))
