"""Repairs the wrong programs of githubhuyang/refactory, and measures the patches.

Run `python -m benchmarks.repair --help`.
"""

import ast
import json
import random
import statistics
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

import click
import yaml
from apted import APTED
from apted.helpers import Tree

from benchmarks import WORK, BenchmarkError
from benchmarks.folders import emptied, write
from benchmarks.meter import Command, measure, run

_COURSE = WORK / "repair"
_FILE = "work.py"
_COLUMNS = (
    *("Exercise", "Programs", "Fail a test", "Repaired", "Mean patch size"),
    *("Right on fresh inputs", "CPU seconds each"),
)
# For each exercise, its functions and the inputs on which a repair is checked afterwards. The
# search never sees these: they are the tests of another assignment.
_BIRTHDAYS = "(birthdays() for _ in range(150))"
_FRESH = {
    "question_1": {"search": "x, seq in (search_input() for _ in range(200))"},
    "question_2": {
        "unique_day": f"day, dates in ((random.choice(DAYS), d) for d in {_BIRTHDAYS})",
        "unique_month": f"month, dates in ((random.choice(MONTHS), d) for d in {_BIRTHDAYS})",
        "contains_unique_day": f"month, dates in ((random.choice(d)[0], d) for d in {_BIRTHDAYS})",
    },
    "question_3": {"remove_extras": "lst in (numbers(0) for _ in range(200))"},
    "question_4": {"sort_age": "lst in (people() for _ in range(200))"},
    "question_5": {"top_k": "lst, k in (top_k_input() for _ in range(200))"},
}
_SUPPORT = """\
import random

DAYS, MONTHS = ["1", "2", "10", "17", "28"], ["January", "March", "May", "July"]

def numbers(least):
    return [random.randint(-3, 9) for _ in range(random.randint(least, 8))]

def search_input():
    kind = random.choice([list, tuple])
    return random.randint(-5, 11), kind(sorted(set(numbers(0))))

def birthdays():
    dates = [(month, day) for month in MONTHS for day in DAYS]
    return tuple(random.sample(dates, random.randint(1, 7)))

def people():
    return [(random.choice("MF"), age) for age in random.sample(range(1, 90), random.randint(0, 7))]

def top_k_input():
    lst = numbers(1)
    return lst, random.randint(0, len(lst))
"""


@dataclass(frozen=True)
class Measured:
    programs: int
    passing: int  # that pass every test as they are
    sizes: list[float]  # of each repaired program's patch
    right_on_fresh: int
    cpu: float


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sample", type=click.IntRange(min=1), help="So many wrong programs. Default: all.")
@click.option("--seed", default=0, help="Chooses the sample.")
@click.option("--jobs", default=1, help="Programs at once. The CPU time is that of all processes.")
def main(data: Path, sample: int | None, seed: int, jobs: int) -> None:
    """DATA is the folder that data.zip unpacks to, with question_1 to question_5 in it."""
    wrong = sorted(data.resolve().glob("question_*/code/wrong/*.py"))
    if not wrong:
        raise click.UsageError(f"{data} has no question_*/code/wrong/*.py.")
    chosen = random.Random(seed).sample(wrong, min(sample or len(wrong), len(wrong)))
    emptied(_COURSE)
    click.echo(f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|")
    results = []
    try:
        for name in _FRESH:
            programs = [path for path in chosen if path.parents[2].name == name]
            if programs:
                grade(data / name, programs)
                results.append(repair(data / name, programs, jobs))
                click.echo(table_row(name, results[-1:]))
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None
    click.echo(table_row("All", results))


def grade(question: Path, programs: list[Path]) -> None:
    """With the data's own tests. Its right programs are the rest of the class."""
    tests: dict[str, list[dict[str, str]]] = {name: [] for name in _FRESH[question.name]}
    for path in sorted((question / "ans").glob("input_*.txt")):
        call = path.read_text("utf-8").strip()
        tests[call.partition("(")[0]].append({"name": path.stem, "call": call})
    _write_assignment(question, question.name, tests)
    for path in [*programs, *(question / "code" / "correct").glob("*.py")]:
        text = _preamble(question) + path.read_text("utf-8")
        write(_COURSE / "class" / question.name / path.stem, {_FILE: text})
    run(_grader("grade", question.name, _COURSE / "class" / question.name))


def repair(question: Path, programs: list[Path], jobs: int) -> Measured:
    """A program is repaired if the mended file, graded anew, passes every test."""
    name = question.name
    cost = measure([_grader("repair", name, "--jobs", str(jobs), "--no-cache")])
    mended = _COURSE / "reports" / name / "staff" / "repairs"
    ids = [path.stem for path in programs]
    folder = emptied(_COURSE / "mended" / name)
    for id in ids:
        source = mended if (mended / id).is_dir() else _COURSE / "class" / name
        write(folder / id, {_FILE: (source / id / _FILE).read_text("utf-8")})
    passing = _passing(name, folder)
    repaired = [id for id in passing if (mended / id).is_dir()]

    fresh = {
        function: [{"call": f"{function}({loop.partition(' in ')[0]})", "for": loop}]
        for function, loop in _FRESH[name].items()
    }
    _write_assignment(question, f"{name}_fresh", fresh)
    right = set(repaired).intersection(_passing(f"{name}_fresh", folder))
    sizes = []
    for id in repaired:
        before, after = (place / id / _FILE for place in (_COURSE / "class" / name, folder))
        texts = [
            path.read_text("utf-8").removeprefix(_preamble(question)) for path in (before, after)
        ]
        sizes.append(patch_size(*texts))
    return Measured(len(ids), len(passing) - len(repaired), sizes, len(right), cost.cpu)


def patch_size(before: str, after: str) -> float:
    """The edit distance between their syntax trees, over the size of the first."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        old, new = _tree(ast.parse(before)), _tree(ast.parse(after))
    return float(APTED(old, new).compute_edit_distance() / _size(old))


def table_row(name: str, results: list[Measured]) -> str:
    programs = sum(each.programs for each in results)
    wrong = programs - sum(each.passing for each in results)
    sizes = [size for each in results for size in each.sizes]
    right = sum(each.right_on_fresh for each in results)
    cells = [
        name,
        str(programs),
        str(wrong),
        f"{len(sizes)} ({len(sizes) / max(wrong, 1):.1%})",
        f"{statistics.mean(sizes):.3f}" if sizes else "",
        f"{right / len(sizes):.1%}" if sizes else "",
        f"{sum(each.cpu for each in results) / max(wrong, 1):.2f}",
    ]
    return f"| {' | '.join(cells)} |"


def _tree(node: ast.AST) -> Tree:
    """A name or a constant is part of its node's label. Whether it is loaded or stored is not."""
    plain = [value for _, value in ast.iter_fields(node) if not isinstance(value, ast.AST | list)]
    children = [
        each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr_context)
    ]
    return Tree(f"{type(node).__name__} {plain!r}", *map(_tree, children))


def _size(tree: Tree) -> int:
    return 1 + sum(map(_size, tree.children))


def _preamble(question: Path) -> str:
    shared = question / "code" / "global.py"
    return f"{shared.read_text('utf-8')}\n" if shared.exists() else ""


def _write_assignment(question: Path, name: str, tests: dict[str, list[dict[str, str]]]) -> None:
    parts = {id: {"points": 1, "functions": [id], "tests": own} for id, own in tests.items()}
    spec = {
        "assignment.yaml": yaml.safe_dump({"title": name, "problems": ["work.yaml"]}),
        "work.yaml": yaml.safe_dump({"file": _FILE, "parts": parts}, sort_keys=False),
        "support.py": _SUPPORT if name != question.name else "",
    }
    write(_COURSE / "specs" / name, spec)
    (reference,) = (question / "code" / "reference").glob("*.py")
    write(_COURSE / "reference" / name, {_FILE: _preamble(question) + reference.read_text("utf-8")})


def _passing(assignment: str, folder: Path) -> list[str]:
    out = emptied(_COURSE / "checked" / assignment)
    run(_grader("grade", assignment, folder, "--out", out))
    passing = []
    for path in sorted(out.glob("students/*/result.json")):
        result = json.loads(path.read_text("utf-8"))
        if result["score"] == result["max_score"]:
            passing.append(path.parent.name)
    return passing


def _grader(*arguments: str | Path) -> Command:
    return Command([sys.executable, "-m", "grader", *arguments, "--course", _COURSE])


if __name__ == "__main__":
    main()
