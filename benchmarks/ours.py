"""Runs grader as a user would, and refuses a run that did less than the whole job."""

import json
import sys
from pathlib import Path

from benchmarks import REPOSITORY, WORK, BenchmarkError, Verdicts
from benchmarks.cases import MASTERMIND
from benchmarks.folders import CORE, COURSE, Class, class_of, emptied
from benchmarks.meter import Command, Cost, measure, run
from benchmarks.students import Student, core_class
from grader.spec.course import CACHE_FOLDER

_GRADER = Path(sys.executable).with_name("grader")
_BURNED_SECONDS = 1
_BURNER = f"""
import time
while time.process_time() < {_BURNED_SECONDS}:
    sum(range(100_000))
"""


def warm_up() -> str:
    """Fills the bytecode caches, as an installation does. Gives the level of confinement."""
    run(Command([sys.executable, "-m", "compileall", "-q", REPOSITORY / "grader"]))
    group = class_of(core_class, 2)
    grade(CORE, group)
    result = _reports(CORE, group) / "students" / group.students[0].id / "result.json"
    return str(json.loads(result.read_bytes())["confinement"])


def grade(assignment: str, group: Class, *, watch_memory: bool = False) -> Cost:
    """With no cache, into an empty folder."""
    emptied(_reports(assignment, group))
    return _grade(assignment, group, "--no-cache", watch_memory=watch_memory)


def first_grade(assignment: str, group: Class) -> Cost:
    """Fills an empty cache."""
    emptied(_reports(assignment, group))
    emptied(COURSE / CACHE_FOLDER)
    return _grade(assignment, group)


def regrade(assignment: str, group: Class) -> Cost:
    return _grade(assignment, group)


def check(hand_in: Path, *, cold: bool) -> Cost:
    """Exit code 0 says that every case passed."""
    if cold:
        emptied(COURSE / CACHE_FOLDER)
    return measure([Command([_GRADER, "check", CORE, hand_in, "--course", COURSE])])


def verdicts(assignment: str, group: Class) -> Verdicts:
    """Of the last run on this class."""
    folder = _reports(assignment, group) / "students"
    return {student.id: _verdict(folder / student.id) for student in group.students}


def prove_cpu_is_counted() -> None:
    """Students who burn a known time inside the sandbox must raise the count by that much."""
    idle, busy = (grade(CORE, class_of(kind, 2)).cpu for kind in (core_class, _burning_class))
    if busy - idle < 0.8 * 2 * _BURNED_SECONDS:
        raise BenchmarkError(
            f"Students' code used {2 * _BURNED_SECONDS} s of CPU, of which only "
            f"{busy - idle:.2f} s was counted. Does every process wait for its children?"
        )


def _burning_class(size: int) -> list[Student]:
    return [
        Student(student.id, student.files | {MASTERMIND: student.files[MASTERMIND] + _BURNER})
        for student in core_class(size)
    ]


def _reports(assignment: str, group: Class) -> Path:
    return WORK / "reports" / assignment / group.folder.name


def _grade(assignment: str, group: Class, *options: str, watch_memory: bool = False) -> Cost:
    out = _reports(assignment, group)
    arguments: list[str | Path] = [_GRADER, "grade", assignment, group.folder, *options]
    command = Command([*arguments, "--course", COURSE, "--out", out])
    cost = measure([command], watch_memory=watch_memory)
    _require(out / "index.html", out / "grades.csv")
    found = verdicts(assignment, group)
    for student in group.students:
        failed = [part for part, correct in found[student.id].items() if not correct]
        if student.right and failed:
            raise BenchmarkError(f"{group.folder / student.id} is right, but failed {failed}.")
        if student.stuck_in and student.stuck_in not in failed:
            raise BenchmarkError(f"{group.folder / student.id} loops for ever, but passed.")
    return cost


def _verdict(folder: Path) -> dict[str, bool]:
    _require(folder / "report.html", folder / "result.json")
    result = json.loads((folder / "result.json").read_bytes())
    if result["status"] != "graded":
        raise BenchmarkError(f"{folder} was not graded: {result['reason']}")
    if result["confinement"] not in ("landlock", "seccomp"):
        raise BenchmarkError(f"{folder} was graded without confinement.")
    return {part["id"]: part["correct"] for part in result["parts"] if part["correct"] is not None}


def _require(*reports: Path) -> None:
    for report in reports:
        if not report.is_file():
            raise BenchmarkError(f"grader did not write {report}.")
