"""A grade as both platforms show it. A student may see all that is here."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.ci.outcomes import Outcome, outcomes_of
from grader.reports import wording
from grader.reports.fixes import free_violations, lead_test, standing
from grader.reports.plain import one_line
from grader.reports.visibility import student_view
from grader.scoring.model import Grade, PartGrade
from grader.scoring.points import display, rounded_to_add_up
from grader.spec.model import Part

UNFINISHED = "The grader could not finish, so there is no score yet. Please tell the course staff."

_OUT_OF_TIME = (
    "The time for grading ran out, and tests that were not run earn no points. "
    "Look for code that is slow, or that waits."
)
_LONGEST_DETAIL = 4000
_LONGEST_NOTE = 500
_MOST_NOTES = 30


@dataclass(frozen=True)
class Section:
    """A part that is graded by tests."""

    part: Part
    points: Fraction  # in hundredths that add up to the grade's rounded score
    account: str  # how it went, and each deduction
    outcomes: tuple[Outcome, ...]
    lead: str  # the name of the outcome to read first

    @property
    def heading(self) -> str:
        bonus = " (bonus)" if self.part.bonus else ""
        return f"{self.part.id}{bonus}"

    def is_public(self, outcome: Outcome) -> bool:
        """A design rule may have been broken on any of the part's tests."""
        tests = [test for test in self.part.tests if test.name == outcome.name] or self.part.tests
        return all(test.show == "public" for test in tests)


def sections(grade: Grade) -> Iterator[Section]:
    grade = student_view(grade)
    outcomes = [
        replace(outcome, detail=wording.shortened(outcome.detail, _LONGEST_DETAIL))
        for outcome in outcomes_of(grade, Path(os.devnull))
        if outcome.state != "skipped"
    ]
    tested = [graded for graded in grade.parts if not graded.part.manual]
    scores = (
        each.score if each.score and grade.status == "graded" else Fraction(0) for each in tested
    )
    for graded, points in zip(tested, rounded_to_add_up(scores), strict=True):
        own = tuple(outcome for outcome in outcomes if outcome.suite == graded.part.id)
        failed = [outcome.name for outcome in own if outcome.state == "failed"]
        test = lead_test(graded.findings) if failed else None
        lead = test.name if test else next(iter(failed), "")
        yield Section(graded.part, points, _account(grade, graded), own, lead)


def notes(grade: Grade) -> list[str]:
    """What holds for the whole hand-in. Nothing here tells how a test went."""
    grade = student_view(grade)
    said = [f"Not accepted: {grade.reason}"] if grade.status == "rejected" else []
    if grade.judged.receipt.refusal:
        return list(map(_note, said))
    if any(test.verdict == "not run" for each in grade.parts for test in each.findings.tests):
        said.append(_OUT_OF_TIME)
    said += filter(None, (_left_to_staff(each) for each in grade.parts if each.part.manual))
    said += grade.judged.receipt.notes
    said += (_located(note.message, note.file, note.line) for note in grade.judged.findings.notes)
    return list(map(_note, dict.fromkeys(said)))[:_MOST_NOTES]


def _account(grade: Grade, graded: PartGrade) -> str:
    if grade.judged.receipt.refusal:
        return "The hand-in could not be read, so nothing was tested."
    lines = [f"{wording.outcome(graded)}."]
    if grade.status == "rejected":
        lines.append("The hand-in was not accepted, so this earns no points.")
    elif graded.earned and graded.deductions:
        lines.append(f"The tests earn {wording.counted(graded.earned, 'point')}.")
        lines += (f"{each.reason} (-{display(each.points)})" for each in graded.deductions)
    remarks = free_violations(graded)[:_MOST_NOTES]
    lines += (f"Note: {_located(each.message, each.file, each.line)}" for each in remarks)
    return "\n".join(map(_note, lines))


def _left_to_staff(graded: PartGrade) -> str:
    worth = f"`{graded.part.id}` ({wording.counted(graded.part.points, 'point')})"
    if standing(graded) == "unanswered":
        return f"{worth} is marked by staff, but no written answer was found."
    return f"{worth} is marked by staff." if standing(graded) == "waiting" else ""


def _located(message: str, file: str, line: int) -> str:
    return f"{message} ({wording.place(file, line)})" if line else message


def _note(text: str) -> str:
    return wording.shortened(one_line(text), _LONGEST_NOTE)
