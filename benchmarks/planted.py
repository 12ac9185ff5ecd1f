"""Classes of real programs, with disguised copies planted in them."""

import ast
import colorsys
import inspect
import random
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import REPOSITORY, BenchmarkError
from benchmarks.disguises import CHEAP, COSTLY, disguised, pad_with_dead_code, rename, reorder

_EXERCISES = 5
_SECOND_EDITION_SHARE = 0.05
_UNFINISHED_SHARE = 0.1

# For each kind of copy: its disguises, and how many of the exercises are copied.
KINDS = {
    "renamed and reordered": ((reorder, rename), 5),
    "dead code": ((pad_with_dead_code,), 5),
    "every cheap disguise": (CHEAP, 5),
    "cheap and costly disguises": ((*COSTLY, *CHEAP), 5),
    "two exercises of five, disguised": (CHEAP, 2),
}


@dataclass(frozen=True)
class PlantedClass:
    texts: dict[str, str]  # by ID
    copies: dict[frozenset[str], str]  # the kind of each planted pair


def read_programs(data: Path) -> list[list[str]]:
    """For each exercise in Refactory's data.zip, its right and wrong programs."""
    try:
        archive = zipfile.ZipFile(data)
    except (OSError, zipfile.BadZipFile) as error:
        raise BenchmarkError(f"Cannot read {data}: {error}") from None
    exercises = []
    with archive:
        for number in range(1, _EXERCISES + 1):
            folders = tuple(f"data/question_{number}/code/{kind}/" for kind in ("correct", "wrong"))
            names = [n for n in archive.namelist() if n.startswith(folders) and n.endswith(".py")]
            texts = [archive.read(name).decode().replace("\r\n", "\n") for name in sorted(names)]
            distinct = dict.fromkeys(texts)  # the data holds each attempt of each student
            exercises.append([text + "\n" for text in distinct if _parses(text)])
    if not all(exercises):
        raise BenchmarkError(f"{data} is not the data.zip of githubhuyang/refactory.")
    return exercises


def planted_class(
    exercises: Sequence[Sequence[str]], size: int, copies: int, *, starter: bool, seed: int
) -> PlantedClass:
    """A hand-in joins one real program for each exercise. None is used twice if enough exist."""
    chance = random.Random(seed)
    columns = []
    for programs in exercises:
        repeats = -(-(size + copies) // len(programs))
        columns.append(chance.sample(list(programs) * repeats, size + copies))
    answers = [list(row) for row in zip(*columns, strict=True)]
    starters = [""] * size
    if starter:
        usual, second = _editions()
        starters = [second if chance.random() < _SECOND_EDITION_SHARE else usual for _ in starters]
        for row in answers[copies:size]:
            if chance.random() < _UNFINISHED_SHARE:
                del row[chance.randrange(2) :]

    ids = [f"s{number:05}" for number in chance.sample(range(size + copies), size + copies)]
    texts = {ids[index]: "".join([*answers[index], starters[index]]) for index in range(size)}
    planted = {}
    for index in range(copies):
        kind = list(KINDS)[index % len(KINDS)]
        disguises, copied = KINDS[kind]
        row = answers[size + index]
        for exercise in chance.sample(range(_EXERCISES), copied):
            row[exercise] = answers[index][exercise]
        texts[ids[size + index]] = disguised("".join([*row, starters[index]]), disguises, chance)
        planted[frozenset((ids[index], ids[size + index]))] = kind
    return PlantedClass(texts, planted)


def _editions() -> tuple[str, str]:
    """A long starter, and an edition of it with other wording and a hundred lines more."""
    usual = (REPOSITORY / "specs/hw4/starter/hw4.py").read_text("utf-8")
    second = usual.replace("the word", "the goal").replace(".strip().lower()", ".lower()[:-1]")
    return usual, second + inspect.getsource(colorsys)


def _parses(text: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(text)
    except SyntaxError:
        return False
    return True
