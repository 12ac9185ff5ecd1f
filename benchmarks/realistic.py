"""A seeded hw4 class that is as slow and as wrong as a real one.

Each hand-in is a whole file, whose starter code builds two lists from the word file as it loads.
"""

import ast
from functools import cache
from pathlib import Path
from random import Random

from benchmarks import REPOSITORY, styles
from benchmarks.students import Student, student_id

_SLOW_WAYS = sorted((Path(__file__).parent / "slow").glob("*.py"))
_SLOW_EVERY = 5
_WRONG_SHARE = 0.25
_UNFINISHED_SHARE = 0.15  # of the wrong functions
_QUESTIONS = (
    ("make_word_from_string", "make_word_from_list", "get_string", "get_list"),
    ("num_common_letters",),
    ("make_word_master",),
    ("subsets",),
    ("compatible",),
    ("filter_subsets",),
    ("make_deductions",),
)
# As the course's own starter does it: line by line, and letter by letter.
_WORD_LISTS = """\
guesser_words, master_words = [], []
with open("validguesses.txt") as word_file:
    for line in word_file:
        text = line.strip()
        guesser_words.append(text)
        if len(set(text)) == len(text):
            master_words.append(text)
"""


def realistic_class(size: int) -> list[Student]:
    """One function in four is wrong, and one student in five is slow or never ends."""
    return list(map(_student, range(size)))


def _student(number: int) -> Student:
    random = Random(f"realistic {number}")
    text = _with_word_lists(random.choice(styles.hw4_styles()))
    slow_way = _slow_way(number)
    right = slow_way is not None and slow_way.name.startswith("right")
    for functions in _QUESTIONS:
        if not right and random.random() < _WRONG_SHARE:
            text = styles.overlay_in_place(text, _mistake(functions, random))
    if slow_way:
        text = styles.overlay_in_place(text, styles.body(slow_way))
    header = f"# Name: Invented Student\n# Login: {student_id(number)}\n\n"
    files = {"hw4.py": header + styles.rename_variables(text, random)}
    return Student(student_id(number), files, right)


def _with_word_lists(text: str) -> str:
    start = text.index('with open("validguesses.txt"')
    end = text.index("\n", text.index("master_words = ", start)) + 1
    return text[:start] + _WORD_LISTS + text[end:]


def _mistake(functions: tuple[str, ...], random: Random) -> str:
    if random.random() < _UNFINISHED_SHARE:
        return _unfinished(functions)
    return random.choice(_wrong_answers(functions))


@cache
def _unfinished(functions: tuple[str, ...]) -> str:
    starter = (REPOSITORY / "specs/hw4/starter/hw4.py").read_text("utf-8")
    stubs = [node for node in ast.parse(starter).body if getattr(node, "name", "") in functions]
    return "\n\n\n".join(map(ast.unparse, stubs)) + "\n"


@cache
def _wrong_answers(functions: tuple[str, ...]) -> list[str]:
    """The wrong variants of one question. The one that stalls the game is for the slow students."""
    paths = sorted((REPOSITORY / "reference/hw4/variants/wrong").glob("*.py"))
    texts = [styles.body(path) for path in paths if "stall" not in path.stem]
    return [text for text in texts if styles.functions_in(text).intersection(functions)]


def _slow_way(number: int) -> Path | None:
    """The slow students take the files of `slow/` in turn."""
    turn, place = divmod(number, _SLOW_EVERY)
    return _SLOW_WAYS[turn % len(_SLOW_WAYS)] if place == _SLOW_EVERY - 1 else None
