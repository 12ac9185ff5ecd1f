"""Plants copies among real programs, and sees how many `grader similar` and compare50 find.

Run `python -m benchmarks.similar --help`.
"""

import csv
import json
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks import WORK, BenchmarkError
from benchmarks.folders import emptied, write
from benchmarks.meter import Command, Cost, measure, run
from benchmarks.planted import KINDS, PlantedClass, planted_class, read_programs

_FOLDER = WORK / "similar"
_ENVIRONMENT = WORK / "compare50"
_STUDENTS = 312
_COPIES = 40
_TOP = 100
_SIZES = (300, 1250, 5000)
# It names no function and has no starter, so that both tools know equally little.
_COURSE = {
    "specs/work/assignment.yaml": "title: Five exercises\nproblems: [work.yaml]\n",
    "specs/work/work.yaml": "file: work.py\nparts:\n  all: {points: 1, manual: {answer: file}}\n",
    "reference/work/work.py": "",
}

Ranking = list[frozenset[str]]


@click.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seed", default=1, help="Decides the classes and the disguises.")
@click.option("--no-compare50", is_flag=True, help="Measure only grader.")
@click.option("--no-scaling", is_flag=True, help="Leave out the classes of up to 5,000.")
def main(data: Path, seed: int, no_compare50: bool, no_scaling: bool) -> None:
    """DATA is data.zip from the GitHub repository githubhuyang/refactory."""
    try:
        exercises = read_programs(data)
        write(emptied(_FOLDER), _COURSE)
        tools = (
            {"grader": _grader} if no_compare50 else {"grader": _grader, "compare50": _compare50}
        )
        for starter in (False, True):
            planted = planted_class(exercises, _STUDENTS, _COPIES, starter=starter, seed=seed)
            click.echo("\nWith a long starter in two editions" if starter else "With no starter")
            folder = _written(planted, "starter" if starter else "plain")
            for name, tool in tools.items():
                _report(name, planted, *tool(folder))
        if not no_scaling:
            click.echo("\nLarger classes, in which other pairs share whole programs too")
            for size in _SIZES:
                planted = planted_class(
                    exercises, size - _COPIES, _COPIES, starter=False, seed=seed
                )
                ranking, cost = _grader(_written(planted, str(size)))
                _report(f"{size:,} hand-ins", planted, ranking, cost)
                listed = len(planted.copies.keys() & ranking)
                click.echo(f"    {listed} listed at any rank; {cost.megabytes:.0f} MB")
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None


def _written(planted: PlantedClass, name: str) -> Path:
    folder = _FOLDER / "classes" / name
    write(folder, {f"{id}/work.py": text for id, text in planted.texts.items()})
    return folder


def _grader(folder: Path) -> tuple[Ranking, Cost]:
    out = _FOLDER / "grader" / folder.name
    arguments = ["similar", "work", folder, "--course", _FOLDER, "--out", out]
    cost = measure([Command([sys.executable, "-m", "grader", *arguments])], watch_memory=True)
    with (out / "staff" / "similar.csv").open(encoding="utf-8", newline="") as sheet:
        return [frozenset((row["first"], row["second"])) for row in csv.DictReader(sheet)], cost


def _compare50(folder: Path) -> tuple[Ranking, Cost]:
    """With its default passes. It has to draw a pair to list it, so it draws the top 100."""
    python = _ENVIRONMENT / "bin" / "python"
    if not python.exists():
        run(Command([sys.executable, "-m", "venv", _ENVIRONMENT]))
    run(Command([python, "-m", "pip", "install", "--quiet", "compare50", "setuptools<80"]))
    out = _FOLDER / f"compare50-{folder.name}"
    arguments = [*sorted(folder.iterdir()), "-n", str(_TOP), "-o", out]
    # Its own launcher fixes the hash seed, and then looks for Python on the PATH.
    cost = measure([Command(["env", "PYTHONHASHSEED=50", python, "-m", "compare50", *arguments])])
    links = re.findall(r'\{"index":[^{}]*\}', (out / "index.html").read_text("utf-8"))
    if not links:
        raise BenchmarkError(f"No pairs can be read from {out / 'index.html'}.")
    pairs = sorted(map(json.loads, links), key=lambda link: link["index"])
    return [frozenset(Path(pair[end]).name for end in ("source", "target")) for pair in pairs], cost


def _report(
    name: str, planted: PlantedClass, ranking: Sequence[frozenset[str]], cost: Cost
) -> None:
    found = Counter(planted.copies[pair] for pair in ranking[:_TOP] if pair in planted.copies)
    click.echo(
        f"  {name}: {found.total()} of {len(planted.copies)} in the top {_TOP}; "
        f"{cost.cpu:.1f} CPU s"
    )
    for kind in KINDS:
        click.echo(f"    {found[kind]} of {_COPIES // len(KINDS)}  {kind}")


if __name__ == "__main__":
    main()
