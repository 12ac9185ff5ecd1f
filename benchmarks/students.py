"""Seeded classes of invented students. A smaller class is the start of a larger one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from benchmarks import styles
from benchmarks.cases import CORE_FILES, FUNCTIONS, MASTERMIND, SUDOKU, WORDS, answer

_BONUS = "5.simpleSudoku.py"
_HW6_FILES = (*CORE_FILES, "mysteryCode1.py", "mysteryCode2.py", _BONUS)

# Each coding problem has a quarter of the endless loops.
_LOOPS = (
    (WORDS, "mostFrequentWord", "text"),
    (MASTERMIND, "mastermindScore", "code, guess"),
    (SUDOKU, "areLegalValues", "values"),
    (_BONUS, "solveSimpleSudoku", "board"),
    (WORDS, "mostFrequentWord", "text"),
    (MASTERMIND, "mastermindScore", "code, guess"),
    (SUDOKU, "isLegalBlock", "board, block"),
    (_BONUS, "generateSimpleSudoku", "difficulty"),
)
# Endless as far as any limit can tell, yet harmless if the limits should fail.
_LOOP = """\
def {function}({parameters}):
    turns = 0
    while turns < 1_000_000_000:
        turns += 1
"""
_SLOW_MASTERMIND = """\
from itertools import product


def mastermindScore(code, guess):
    exact = sum(code[i] == guess[i] for i in range(4))
    best = 0
    for pegs in product(range(1, 7), repeat=4):
        if sorted(pegs) == sorted(guess):
            best = max(best, sum(code[i] == pegs[i] for i in range(4)))
    return [exact, best - exact]
"""


@dataclass(frozen=True)
class Student:
    id: str
    files: dict[str, str]
    right: bool = True
    stuck_in: str = ""  # the function with an endless loop


def core_class(size: int) -> list[Student]:
    """hw6's three core files. One student in five has a mistake in one of them."""
    return [_hw6_student(number, CORE_FILES, right=number % 5 != 3) for number in range(size)]


def right_hw6_class(size: int) -> list[Student]:
    return [_hw6_student(number, _HW6_FILES, right=True) for number in range(size)]


def right_hw4_class(size: int) -> list[Student]:
    return list(map(_hw4_student, range(size)))


def clean_class(size: int) -> list[Student]:
    """All right, though the first student's code is very slow."""
    first, *rest = right_hw6_class(size)
    slow = {
        WORDS: styles.variant("hw6", "words_quadratic_with_nested_helper"),
        MASTERMIND: _SLOW_MASTERMIND,
        _BONUS: styles.variant("hw6", "bonus_sweeps_and_backtracking"),
    }
    files = {file: _hw6_header(0, file) + text for file, text in slow.items()}
    return [Student("slow", first.files | files), *rest]


def looping_class(size: int) -> list[Student]:
    """The clean class, but that one student in five has an endless loop."""
    students = clean_class(size)
    for number in range(4, size, 5):
        file, function, parameters = _LOOPS[number // 5 % len(_LOOPS)]
        student, loop = students[number], _LOOP.format(function=function, parameters=parameters)
        files = student.files | {file: styles.overlay(student.files[file], loop)}
        students[number] = replace(student, files=files, right=False, stuck_in=function)
    return students


def student_id(number: int) -> str:
    return f"student{number:05}"


def _hw6_header(number: int, file: str) -> str:
    return (
        f"# {file}\n# WRITTEN BY (NAME & ANDREW ID): Invented Student ({student_id(number)})\n"
        f"# 15-110 section: {'ABCDEF'[number % 6]}\n\n"
    )


def _hw6_student(number: int, names: Sequence[str], *, right: bool) -> Student:
    random = Random(f"hw6 {number}")
    mistaken = random.choice(CORE_FILES)
    files = {}
    for file in names:
        wrong = file == mistaken and not right
        style = random.choice(styles.wrong_styles(file) if wrong else styles.right_styles(file))
        body = styles.rename_variables(style, random)
        files[file] = _hw6_header(number, file) + body + _own_tests(number, file, random)
    return Student(student_id(number), files, right)


def _own_tests(number: int, file: str, random: Random) -> str:
    """What students leave at the foot of a file. It also makes each syntax tree different."""
    checks = [
        f"assert {function.name}({', '.join(map(repr, arguments))})"
        f" == {answer(function, arguments)!r}"
        for function in FUNCTIONS
        if function.file == file
        for arguments in random.sample(function.inputs, 1 if file == SUDOKU else 4)
    ]
    lines = "".join(
        f"    {line}\n" for line in [*checks, f'print("Well done, {student_id(number)}!")']
    )
    return f'\n\ndef testAll():\n{lines}\n\nif __name__ == "__main__":\n    testAll()\n'


def _hw4_student(number: int) -> Student:
    random = Random(f"hw4 {number}")
    body = styles.rename_variables(random.choice(styles.hw4_styles()), random)
    header = f"# Name: Invented Student\n# Login: {student_id(number)}\n\n"
    return Student(
        student_id(number), {"hw4.py": f'{header}{body}\n\n__author__ = "{student_id(number)}"\n'}
    )
