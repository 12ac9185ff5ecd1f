"""A grade as a flat list of tests that passed, failed or were skipped, fit for a student."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from grader.reports import plain, wording
from grader.reports.view.model import DeductionView, PartView, ReportView, TestView
from grader.reports.view.report import student_report
from grader.scoring.model import Grade
from grader.source.cells import cell_and_line, is_notebook
from grader.spec.model import Part

State = Literal["passed", "failed", "skipped"]

HAND_IN = "hand-in"
ACCEPTED = "accepted"
DESIGN = "design rules"
MANUAL = "marked by staff"
MARKED_BY_HAND = "A person marks this part."

_NEVER_RAN = ("missing", "syntax", "not started")


@dataclass(frozen=True)
class Outcome:
    suite: str  # for a grade: a part's id, or HAND_IN
    name: str
    state: State
    message: str = ""  # one line
    detail: str = ""  # the whole account, as plain text
    file: str = ""  # on disk: absolute, or relative to the current folder
    line: int = 0
    cell: int = 0  # in a notebook, where `line` counts within it


class _Location(NamedTuple):
    """The last fields of an `Outcome`."""

    file: str = ""
    line: int = 0
    cell: int = 0


_NOWHERE = _Location()


def outcomes_of(grade: Grade, folder: Path) -> list[Outcome]:
    """One of them fails exactly when `check` does. `folder` is where the hand-in lies."""
    return report_outcomes(student_report(grade), folder)


def report_outcomes(report: ReportView, folder: Path) -> list[Outcome]:
    outcomes = _penalties(HAND_IN, report.deductions)
    if report.status != "graded":
        reason = plain.one_line(report.reason)
        outcomes.append(Outcome(HAND_IN, ACCEPTED, "failed", reason, reason))
    if report.status != "error" and not report.is_unreadable:
        sources = {file.path: file.source for file in report.files}
        for part in report.parts:
            outcomes += _PartOutcomes(part, sources, folder).all()
    return outcomes


def has_design_rules(part: Part) -> bool:
    """Whether a hand-in can break a rule of this part, if only by leaving out a function."""
    return bool(part.design.rules)


def _penalties(
    suite: str, deductions: tuple[DeductionView, ...], place: _Location = _NOWHERE
) -> list[Outcome]:
    reasons = [(each.kind, plain.one_line(each.reason)) for each in deductions]
    return [
        Outcome(suite, f"penalty ({kind})", "failed", reason, reason, *place)
        for kind, reason in reasons
        if kind != "design"
    ]


@dataclass(frozen=True)
class _PartOutcomes:
    part: PartView
    sources: dict[str, str]  # by path
    folder: Path

    def all(self) -> list[Outcome]:
        part = self.part
        if part.spec.manual:
            outcomes = [Outcome(part.id, MANUAL, "skipped", MARKED_BY_HAND)]
        else:
            outcomes = list(map(self._test, part.tests))
        if has_design_rules(part.spec) or part.design_faults:
            outcomes.append(self._design())
        return outcomes + _penalties(part.id, part.deductions, self._place(part.file, 1))

    def _test(self, test: TestView) -> Outcome:
        part = self.part
        if test.verdict == "passed":
            return Outcome(part.id, test.name, "passed")
        if part.is_untried_bonus:
            return Outcome(part.id, test.name, "skipped", "This bonus was not tried.")
        detail = plain.verdict_text(test)
        message = detail.partition("\n")[0]
        if part.knock_on:
            detail += f"\n\n{plain.one_line(part.knock_on)}"
        if test.failure and test.failure.place:
            place = self._place(test.failure.place.file, test.failure.place.line)
        else:
            place = self._place(part.file, self._definition(test))
        return Outcome(part.id, test.name, "failed", message, detail, *place)

    def _design(self) -> Outcome:
        part, faults = self.part, self.part.design_faults
        if faults and not part.is_untried_bonus:
            first = faults[0]
            detail = "\n\n".join(map(plain.violation_text, faults))
            place = self._place(first.place.file, first.place.line) if first.place else _NOWHERE
            return Outcome(part.id, DESIGN, "failed", plain.one_line(first.message), detail, *place)
        kinds = {test.failure.kind for test in part.tests if test.failure}
        never_ran = kinds and kinds.issubset(_NEVER_RAN)
        if part.is_untried_bonus or never_ran or not part.file:
            return Outcome(part.id, DESIGN, "skipped", "There is no working code to check yet.")
        return Outcome(part.id, DESIGN, "passed")

    def _definition(self, test: TestView) -> int:
        """The line that defines the function under test, for a failure with no traceback."""
        lines = wording.source_lines(self.sources.get(self.part.file, ""))
        functions = self.part.spec.functions
        called = re.findall(r"(\w+)\(", test.failure.call if test.failure else "")
        likeliest = [name for name in called if name in functions]
        for name in (*likeliest, *functions):
            start = re.compile(rf"(def|class)\s+{re.escape(name)}\b|{re.escape(name)}\s*=")
            if found := [number for number, line in enumerate(lines, 1) if start.match(line)]:
                return found[-1]
        return 1

    def _place(self, path: str, line: int) -> _Location:
        file = _on_disk(path, self.folder) if path else None
        if file is None:
            return _NOWHERE
        if not is_notebook(path):
            return _Location(str(file), line)
        place = cell_and_line(self.sources.get(path, ""), line)
        if place is None or line == 1:  # which is no cell's, and stands for the whole file
            return _Location(str(file))
        cell, line_in_cell = place
        return _Location(str(file), line_in_cell, cell)


def _on_disk(path: str, folder: Path) -> Path | None:
    """Where a graded file lies, given that folders around the work are left out of its path."""
    if os.path.isfile(folder):
        return folder if folder.name == path else None
    for parent, folders, _ in os.walk(folder):
        if os.path.isfile(file := Path(parent, path)):
            return file
        folders[:] = sorted(name for name in folders if not name.startswith("."))
    return None
