"""A class of pandas notebooks, and Otter as the peer that grades them from the same test files."""

import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks import WORK, peers
from benchmarks.folders import class_of, emptied, write
from benchmarks.meter import Command, run
from benchmarks.students import Student

NOTEBOOKS = "notebooks"

_FILE = "sales.ipynb"
_OTTER = WORK / "peers" / "bin" / "otter"
_SOURCE = WORK / "otter"
_AUTOGRADER = _SOURCE / "autograder.zip"
_OPENING = f"""\
import otter
grader = otter.Notebook("{_FILE}")
import numpy as np
import pandas as pd
sales = pd.read_csv("sales.csv")
sales.head()"""


class Question(NamedTuple):
    name: str
    right: tuple[str, ...]
    wrong: str
    cases: tuple[str, ...]  # each is to be True


_QUESTIONS = (
    Question(
        "rows",
        ("rows = len(sales)", "rows = sales.shape[0]"),
        "rows = sales.size",
        ("isinstance(rows, int)", "rows == 2000"),
    ),
    Question(
        "priced",
        (
            "priced = sales.assign(total=sales.units * sales.price)",
            "priced = sales.copy()\npriced['total'] = priced['price'] * priced['units']",
        ),
        "priced = sales.assign(total=sales.units + sales.price)",
        ("'total' in priced.columns", "np.allclose(priced.total / sales.units, sales.price)"),
    ),
    Question(
        "by_shop",
        (
            "by_shop = sales.groupby('shop')['units'].sum()",
            "by_shop = sales.pivot_table(index='shop', values='units', aggfunc='sum')['units']",
        ),
        "by_shop = sales.groupby('shop')['units'].mean()",
        ("len(by_shop) == 8", "by_shop.sum() == sales.units.sum()"),
    ),
    Question(
        "dear",
        ("dear = sales[sales.price > 15]", "dear = sales.query('price > 15')"),
        "dear = sales[sales.cost > 15]",
        ("dear.price.min() > 15", "len(dear) == (sales.price > 15).sum()"),
    ),
    Question(
        "top",
        (
            "def top(frame, n):\n    return frame.nlargest(n, 'price')",
            "def top(frame, n):\n    return frame.sort_values('price', ascending=False).head(n)",
        ),
        "def top(frame, n):\n    return frame.sort_values('price').head(n)",
        ("len(top(sales, 3)) == 3", "top(sales, 1).price.item() == sales.price.max()"),
    ),
)


def notebook_class(size: int) -> list[Student]:
    """No two are the same text. One student in three has a wrong answer."""
    chance, students = random.Random(1), []
    for number in range(size):
        mistaken = chance.choice(_QUESTIONS) if number % 3 == 1 else None
        cells = [f"# Student {number}\n{_OPENING}"]
        for question in _QUESTIONS:
            cells.append(question.wrong if question is mistaken else chance.choice(question.right))
            cells.append(f'grader.check("{question.name}")')
        students.append(Student(f"s{number:04}", {_FILE: _notebook(cells)}, right=not mistaken))
    return students


@cache
def prepare(course: Path) -> None:
    """Gives both graders the tests, and runs Otter once to fill its bytecode caches."""
    peers.prepare()
    tests = {f"tests/{question.name}.py": _test_file(question) for question in _QUESTIONS}
    parts = {Path(path).stem: {"points": 1, "suite": path} for path in tests}
    spec = {
        "assignment.yaml": yaml.safe_dump({"title": "Sales", "problems": ["sales.yaml"]}),
        "sales.yaml": yaml.safe_dump({"file": _FILE, "parts": parts}, sort_keys=False),
        "provided/sales.csv": _sales(),
    }
    write(course / "specs" / NOTEBOOKS, spec | tests)

    write(emptied(_SOURCE), tests)
    write(WORK, {"sales.csv": _sales()})  # Otter takes data only from the folder that it runs in
    options: list[str | Path] = ["--tests-dir", _SOURCE / "tests", "--output-path", _AUTOGRADER]
    run(Command([_OTTER, "generate", *options, "sales.csv"]))
    OTTER.grade(class_of(notebook_class, 1))


def _notebook(sources: list[str]) -> str:
    empty: dict[str, object] = {"metadata": {}, "outputs": [], "execution_count": None}
    cells = [{"cell_type": "code", "source": source, **empty} for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def _test_file(question: Question) -> str:
    cases = [{"code": f">>> bool({case})\nTrue", "hidden": False} for case in question.cases]
    test = {"name": question.name, "points": 1, "suites": [{"type": "doctest", "cases": cases}]}
    return f"OK_FORMAT = True\n\ntest = {test!r}\n"


def _sales() -> str:
    chance = random.Random(2)
    rows = [
        f"shop{chance.randrange(8)},{chance.randint(1, 9)},{chance.uniform(1, 20):.2f}\n"
        for _ in range(2000)
    ]
    return "shop,units,price\n" + "".join(rows)


def _otter_command(hand_in: Path, result: Path) -> Command:
    options: list[str | Path] = ["--autograder", _AUTOGRADER, "--output-dir", result.parent]
    return Command([_OTTER, "run", *options, "--no-logo", hand_in / _FILE])


def _read_otter(result: Path) -> Iterator[tuple[str, bool]]:
    for test in json.loads(result.read_bytes())["tests"]:
        if "max_score" in test:  # the first entry is only a summary
            yield test["name"], test["score"] == test["max_score"]


OTTER = peers.Peer("Otter", "results.json", _otter_command, _read_otter, cases=len(_QUESTIONS))
