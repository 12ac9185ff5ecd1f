"""A grade as a flat list of tests that passed, failed or were skipped, fit for a student."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.findings import TestFindings
from grader.plan.support import names_in
from grader.reports import plain, wording
from grader.reports.fixes import costly_violations, standing
from grader.reports.visibility import student_view
from grader.scoring.model import Deduction, Grade, PartGrade
from grader.spec.model import Design, Part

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


def outcomes_of(grade: Grade, folder: Path) -> list[Outcome]:
    """One of them fails exactly when `check` does. `folder` is where the hand-in lies."""
    # As for `check`, secret tests too tell whether a bonus was tried.
    untried = {graded.part.id for graded in grade.parts if standing(graded) == "untried"}
    grade = student_view(grade)
    sources = grade.judged.findings.sources
    outcomes = _penalties(HAND_IN, grade.deductions)
    if grade.status != "graded":
        reason = plain.one_line(grade.reason)
        outcomes.append(Outcome(HAND_IN, ACCEPTED, "failed", reason, reason))
    if grade.status != "error" and not grade.judged.receipt.refusal:
        for graded in grade.parts:
            outcomes += _PartOutcomes(graded, graded.part.id in untried, sources, folder).all()
    return outcomes


def has_design_rules(part: Part) -> bool:
    """Whether a hand-in can break a rule of this part, if only by leaving out a function."""
    if part.manual:
        return False
    tested = {name for test in part.tests for source in test.sources for name in names_in(source)}
    return part.design != Design(cost=part.design.cost) or not tested.issuperset(part.functions)


def _penalties(
    suite: str, deductions: tuple[Deduction, ...], file: str = "", line: int = 0
) -> list[Outcome]:
    reasons = [(each.kind, plain.one_line(each.reason)) for each in deductions]
    return [
        Outcome(suite, f"penalty ({kind})", "failed", reason, reason, file, line)
        for kind, reason in reasons
        if kind != "design"
    ]


@dataclass(frozen=True)
class _PartOutcomes:
    graded: PartGrade
    untried: bool
    sources: dict[str, str]
    folder: Path

    def all(self) -> list[Outcome]:
        part, findings = self.graded.part, self.graded.findings
        if part.manual:
            outcomes = [Outcome(part.id, MANUAL, "skipped", MARKED_BY_HAND)]
        else:
            outcomes = list(map(self._test, findings.tests))
        if has_design_rules(part) or costly_violations(self.graded):
            outcomes.append(self._design())
        return outcomes + _penalties(
            part.id, self.graded.deductions, *self._place(findings.file, 1)
        )

    def _test(self, test: TestFindings) -> Outcome:
        id, cause = self.graded.part.id, self.graded.findings.caused_by
        if test.verdict == "passed":
            return Outcome(id, test.name, "passed")
        if self.untried:
            return Outcome(id, test.name, "skipped", "This bonus was not tried.")
        detail = plain.verdict_text(test, self.sources)
        message = detail.partition("\n")[0]
        if cause:
            detail += f"\n\n{plain.one_line(wording.knock_on(cause))}"
        if test.failure and test.failure.traceback:
            frame = test.failure.traceback[-1]
            place = self._place(frame.file, frame.line)
        else:
            place = self._place(self.graded.findings.file, self._definition(test))
        return Outcome(id, test.name, "failed", message, detail, *place)

    def _design(self) -> Outcome:
        id, findings = self.graded.part.id, self.graded.findings
        if not self.untried and (broken := costly_violations(self.graded)):
            detail = "\n\n".join(plain.violation_text(each, self.sources) for each in broken)
            place = self._place(broken[0].file, broken[0].line)
            return Outcome(id, DESIGN, "failed", plain.one_line(broken[0].message), detail, *place)
        kinds = {test.failure.kind for test in findings.tests if test.failure}
        never_ran = kinds and kinds.issubset(_NEVER_RAN)
        if self.untried or never_ran or not findings.file:
            return Outcome(id, DESIGN, "skipped", "There is no working code to check yet.")
        return Outcome(id, DESIGN, "passed")

    def _definition(self, test: TestFindings) -> int:
        """The line that defines the function under test, for a failure with no traceback."""
        lines = wording.source_lines(self.sources.get(self.graded.findings.file, ""))
        functions = self.graded.part.functions
        called = re.findall(r"(\w+)\(", test.failure.call if test.failure else "")
        for name in (*(name for name in called if name in functions), *functions):
            start = re.compile(rf"(def|class)\s+{re.escape(name)}\b|{re.escape(name)}\s*=")
            if found := [number for number, line in enumerate(lines, 1) if start.match(line)]:
                return found[-1]
        return 1

    def _place(self, path: str, line: int) -> tuple[str, int]:
        file = _on_disk(path, self.folder) if path else None
        return (str(file), line) if file else ("", 0)


def _on_disk(path: str, folder: Path) -> Path | None:
    """Where a graded file lies, given that folders around the work are left out of its path."""
    if os.path.isfile(folder):
        return folder if folder.name == path else None
    for parent, folders, _ in os.walk(folder):
        if os.path.isfile(file := Path(parent, path)):
            return file
        folders[:] = sorted(name for name in folders if not name.startswith("."))
    return None
