"""Imports Exercism's exercises, compares verdicts with plain pytest's, and times a class.

Run `python -m benchmarks.exercism --help`.
"""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import click

from benchmarks import WORK, BenchmarkError
from benchmarks.folders import emptied
from benchmarks.meter import Command, measure, run
from grader.errors import UserError
from grader.importing.importer import import_folder
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.plan.model import Plan
from grader.runner.runner import Runner

_FOLDER = WORK / "exercism"
_STUDENTS = 200
_TIMED = ("clock", "bob", "black-jack")
_PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
_PYTEST_ENDINGS = (0, 1, 2)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--every", default=1, metavar="N", help="Take every Nth exercise. 0 takes none.")
@click.option("--timed", multiple=True, default=_TIMED, help="An exercise to time a class on.")
@click.option("--sample", default=_STUDENTS, help="Run pytest for so many of the class, and scale.")
def main(data: Path, every: int, timed: tuple[str, ...], sample: int) -> None:
    """DATA is a clone of the GitHub repository exercism/python."""
    configs = sorted(data.resolve().glob("exercises/*/*/.meta/config.json"))
    exercises = {config.parent.parent.name: config.parent.parent for config in configs}
    emptied(_FOLDER)
    try:
        if every:
            _compare_verdicts(list(exercises.values())[::every])
        for name in filter(exercises.get, timed):
            _time_class(exercises[name], sample)
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None


def _compare_verdicts(exercises: list[Path]) -> None:
    full = agreeing = tests = equal = 0
    with Runner() as runner:
        for exercise in exercises:
            try:
                plan = import_folder(exercise, _FOLDER / "course", exercise.name, runner).plan
            except UserError as error:
                click.echo(f"{exercise.name} was not imported: {error}")
                continue
            example = _verdicts(plan, runner, plan.materials.reference)
            stub = _verdicts(plan, runner, plan.materials.starter)
            passed = _passed_under_pytest(exercise, plan.materials.starter)
            differing = [name for name in stub if stub[name] != (name in passed)]
            differing += passed - stub.keys()
            full += all(example.values())
            agreeing += not differing
            tests, equal = tests + len(stub), equal + len(stub) - len(differing)
            if differing or not all(example.values()):
                click.echo(f"{exercise.name}: example {all(example.values())}, stub {differing}")
    click.echo(
        f"Of {len(exercises)} exercises, {full} examples earn full marks, and {agreeing} stubs get "
        f"all of pytest's verdicts ({equal:,} of {tests:,} tests)."
    )


def _verdicts(plan: Plan, runner: Runner, files: dict[str, bytes]) -> dict[str, bool]:
    with Judge(plan, runner) as judge:
        parts = judge.judge(Submission(Receipt("student"), files)).parts
    return {test.name: test.verdict == "passed" for part in parts for test in part.tests}


def _passed_under_pytest(exercise: Path, files: dict[str, bytes]) -> set[str]:
    folder, results = _with_tests(exercise, files, _FOLDER / "plain"), _FOLDER / "junit.xml"
    run(Command([*_PYTEST, f"--junitxml={results}", folder], _PYTEST_ENDINGS))
    verdicts: dict[str, bool] = {}
    for case in ElementTree.parse(results).iter("testcase"):
        owners = case.attrib["classname"].split(".")[1:]
        name = "::".join([*owners, case.attrib["name"]])
        is_clear = all(child.tag not in ("failure", "error", "skipped") for child in case)
        verdicts[name] = verdicts.get(name, True) and is_clear
    return {name for name, is_passed in verdicts.items() if is_passed}


def _time_class(exercise: Path, sample: int) -> None:
    """One student in four hands in the stub. No two files are the same, so nothing is cached."""
    course, hand_ins = emptied(_FOLDER / "timed"), emptied(_FOLDER / "class")
    with Runner() as runner:
        materials = import_folder(exercise, course, "work", runner).plan.materials
    commands = []
    for number in range(_STUDENTS):
        work = materials.reference if number % 4 else materials.starter
        files = {name: data + f"\n\nSTUDENT = {number}\n".encode() for name, data in work.items()}
        _write(emptied(hand_ins / f"student{number}"), files)
        if number < sample:
            folder = _with_tests(exercise, files, _FOLDER / "each" / str(number))
            commands.append(Command([*_PYTEST, folder], _PYTEST_ENDINGS))
    grade = [sys.executable, "-m", "grader", "grade", "work", hand_ins, "--course", course]
    ours = measure([Command(grade)]).cpu
    theirs = measure(commands).cpu * _STUDENTS / len(commands)
    click.echo(
        f"{exercise.name}, {_STUDENTS} students: grader {ours:.1f} CPU s, "
        f"a pytest process for each {theirs:.1f} CPU s, {theirs / ours:.1f} times as much."
    )


def _with_tests(exercise: Path, files: dict[str, bytes], folder: Path) -> Path:
    emptied(folder)
    named = json.loads((exercise / ".meta/config.json").read_bytes())["files"]
    for name in [*named["test"], *named.get("editor", ())]:
        shutil.copy(exercise / name, folder)
    _write(folder, files | {"pytest.ini": b"[pytest]\nmarkers = task\n"})
    return folder


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).write_bytes(data)


if __name__ == "__main__":
    main()
