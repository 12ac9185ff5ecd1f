"""A grade as both platforms show it. A student may see all that is here."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.ci.outcomes import Outcome, report_outcomes
from grader.reports import wording
from grader.reports.plain import located, one_line
from grader.reports.view.model import PartView, ReportView
from grader.reports.view.report import student_report
from grader.scoring.model import Grade
from grader.scoring.points import display, rounded_to_add_up
from grader.spec.model import Part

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
    report = student_report(grade)
    outcomes = [
        replace(outcome, detail=wording.shortened(outcome.detail, _LONGEST_DETAIL))
        for outcome in report_outcomes(report, Path(os.devnull))
        if outcome.state != "skipped"
    ]
    tested = [part for part in report.parts if not part.spec.manual]
    scores = [part.exact_score if report.status == "graded" else Fraction(0) for part in tested]
    for part, points in zip(tested, rounded_to_add_up(scores), strict=True):
        own = tuple(outcome for outcome in outcomes if outcome.suite == part.id)
        failed = [outcome.name for outcome in own if outcome.state == "failed"]
        lead = part.lead.name if failed and part.lead else next(iter(failed), "")
        yield Section(part.spec, points, _account(report, part, points), own, lead)


def notes(grade: Grade) -> list[str]:
    """What holds for the whole hand-in. Nothing here tells how a test went."""
    report = student_report(grade)
    said = [f"Not accepted: {report.reason}"] if report.status == "rejected" else []
    if report.is_unreadable:
        return list(map(_note, said))
    tests = [test for part in report.parts for test in part.tests]
    if any(test.verdict == "not run" and not test.skipped for test in tests):
        said.append(_OUT_OF_TIME)
    said += filter(None, map(_left_to_staff, report.parts))
    said += (located(note.message, note.place) for note in report.notes)
    return list(map(_note, dict.fromkeys(said)))[:_MOST_NOTES]


def _account(report: ReportView, part: PartView, points: Fraction) -> str:
    if report.is_unreadable:
        return "The hand-in could not be read, so nothing was tested."
    lines = [f"{part.row.outcome}."]
    if report.status == "rejected":
        lines.append("The hand-in was not accepted, so this earns no points.")
    else:
        lines += _sums(part, points)
    lines += (f"Note: {located(note.message, note.place)}" for note in part.notes[:_MOST_NOTES])
    return "\n".join(map(_note, lines))


def _sums(part: PartView, points: Fraction) -> list[str]:
    lines = []
    if part.earned and part.deductions:
        lines.append(f"The tests earn {wording.counted(part.earned, 'point')}.")
        lines += (f"{each.reason} (-{display(each.points)})" for each in part.deductions)
    if part.score and part.score != points:
        exact, shown = display(part.score), display(points)
        lines.append(f"Its {exact} is given as {shown}, so that the rounded parts make the total.")
    return lines


def _left_to_staff(part: PartView) -> str:
    worth = f"`{part.id}` ({wording.counted(part.spec.points, 'point')})"
    if part.standing == "unanswered":
        return f"{worth} is marked by staff, but no written answer was found."
    return f"{worth} is marked by staff." if part.standing == "waiting" else ""


def _note(text: str) -> str:
    return wording.shortened(one_line(text), _LONGEST_NOTE)
