"""Runs grader as a user would, and refuses a run that did less than the whole job."""

import json
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import REPOSITORY, WORK, BenchmarkError, Verdicts
from benchmarks.cases import MASTERMIND
from benchmarks.folders import CORE, Class, class_of, emptied, write_course
from benchmarks.meter import Command, Cost, measure, run
from benchmarks.release import RELEASE, install_release
from benchmarks.students import Student, core_class
from grader.spec.course import CACHE_FOLDER

_BURNED_SECONDS = 1
_BURNER = f"""
import time
while time.process_time() < {_BURNED_SECONDS}:
    sum(range(100_000))
"""


@dataclass(frozen=True)
class Grader:
    """One version of grader. Each has its own copy of the course, and so its own cache."""

    name: str
    command: Path

    @property
    def course(self) -> Path:
        return WORK / "courses" / self.name

    def warm_up(self) -> "Grader":
        write_course(self.course)
        self.grade(CORE, class_of(core_class, 2))
        return self

    def grade(self, assignment: str, group: Class, *, watch_memory: bool = False) -> Cost:
        """With no cache, into an empty folder."""
        emptied(self._reports(assignment, group))
        return self._grade(assignment, group, "--no-cache", watch_memory=watch_memory)

    def first_grade(self, assignment: str, group: Class) -> Cost:
        """Fills an empty cache."""
        emptied(self._reports(assignment, group))
        emptied(self.course / CACHE_FOLDER)
        return self._grade(assignment, group)

    def regrade(self, assignment: str, group: Class) -> Cost:
        return self._grade(assignment, group)

    def check(self, hand_in: Path, *, cold: bool) -> Cost:
        """Exit code 0 says that every case passed."""
        if cold:
            emptied(self.course / CACHE_FOLDER)
        return measure([Command([self.command, "check", CORE, hand_in, "--course", self.course])])

    def results(self, assignment: str, group: Class) -> dict[str, dict[str, Any]]:
        """Each student's `result.json`, from the last run on this class."""
        folder = self._reports(assignment, group) / "students"
        return {student.id: _result(folder / student.id) for student in group.students}

    def verdicts(self, assignment: str, group: Class) -> Verdicts:
        results = self.results(assignment, group)
        return {id: _verdicts(result) for id, result in results.items()}

    def scores(self, assignment: str, group: Class) -> dict[str, dict[str, object]]:
        results = self.results(assignment, group)
        return {id: _scores(result) for id, result in results.items()}

    def _reports(self, assignment: str, group: Class) -> Path:
        return WORK / "reports" / self.name / assignment / group.folder.name

    def _grade(
        self, assignment: str, group: Class, *options: str, watch_memory: bool = False
    ) -> Cost:
        out = self._reports(assignment, group)
        arguments: list[str | Path] = [self.command, "grade", assignment, group.folder, *options]
        command = Command([*arguments, "--course", self.course, "--out", out])
        cost = measure([command], watch_memory=watch_memory)
        _require(out / "index.html", out / "grades.csv")
        found = self.verdicts(assignment, group)
        for student in group.students:
            failed = [part for part, correct in found[student.id].items() if not correct]
            if student.right and failed:
                raise BenchmarkError(f"{group.folder / student.id} is right, but failed {failed}.")
            if student.stuck_in and student.stuck_in not in failed:
                raise BenchmarkError(f"{group.folder / student.id} loops for ever, but passed.")
        return cost


@cache
def today() -> Grader:
    """With its bytecode caches filled, as an installation leaves them."""
    run(Command([sys.executable, "-m", "compileall", "-q", REPOSITORY / "grader"]))
    return Grader("today", Path(sys.executable).with_name("grader")).warm_up()


@cache
def released() -> Grader:
    return Grader(RELEASE, install_release()).warm_up()


def confinement() -> str:
    result, *_ = today().results(CORE, class_of(core_class, 2)).values()
    return str(result["confinement"])


def prove_cpu_is_counted() -> None:
    """Students who burn a known time inside the sandbox must raise the count by that much."""
    kinds = core_class, _burning_class
    idle, busy = (today().grade(CORE, class_of(kind, 2)).cpu for kind in kinds)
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


def _result(folder: Path) -> dict[str, Any]:
    _require(folder / "report.html", folder / "result.json")
    result: dict[str, Any] = json.loads((folder / "result.json").read_bytes())
    if result["status"] != "graded":
        raise BenchmarkError(f"{folder} was not graded: {result['reason']}")
    if result["confinement"] not in ("landlock", "seccomp"):
        raise BenchmarkError(f"{folder} was graded without confinement.")
    return result


def _verdicts(result: dict[str, Any]) -> dict[str, bool]:
    return {part["id"]: part["correct"] for part in result["parts"] if part["correct"] is not None}


def _scores(result: dict[str, Any]) -> dict[str, object]:
    return {"the total": result["score"]} | {part["id"]: part["score"] for part in result["parts"]}


def _require(*reports: Path) -> None:
    for report in reports:
        if not report.is_file():
            raise BenchmarkError(f"grader did not write {report}.")
