"""The little of a grade that the class's page, sheet and summary need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from typing import Literal

from grader.findings import Failure
from grader.intake.model import Person
from grader.reports import wording
from grader.reports.difference import excerpts
from grader.reports.fixes import free_violations, lead_test, standing, violations
from grader.scoring.model import Grade, PartGrade, Status
from grader.scoring.points import display

Need = Literal[
    "error",
    "outdated",
    "unreadable",
    "rejected",
    "ambiguous",
    "stale",
    "waiting",
    "late",
    "renamed",
    "no file",
    "clock",
    "note",
]

# The most pressing first.
NEEDS: dict[Need, str] = {
    "error": "Grader error, so no score",
    "outdated": "Judged by earlier tests",
    "unreadable": "Could not be read",
    "rejected": "Rejected by policy",
    "ambiguous": "Unclear which file to grade",
    "stale": "Changed since it was marked",
    "waiting": "Waiting for a marker",
    "late": "Late",
    "renamed": "Renamed a file",
    "no file": "A file is missing",
    "clock": "Stopped by a time limit",
    "note": "Notes at no cost",
}

_LONGEST = 400  # of any text in a row: ten thousand rows are in memory at once


@dataclass(frozen=True)
class Flag:
    """Something that a person should look at."""

    need: Need
    detail: str = ""


@dataclass(frozen=True)
class Mistake:
    """A part that fails by its own fault, with its smallest failing input, or breaks a rule."""

    part: str
    behaviour: str
    failure: Failure


@dataclass(frozen=True)
class Row:
    id: str
    status: Status
    score: Fraction | None
    scores: dict[str, Fraction | None] = field(default_factory=dict)  # by part; None is waiting
    correct: tuple[str, ...] = ()  # the parts that passed all their tests
    name: str = ""
    people: tuple[Person, ...] = ()
    waiting: Fraction = Fraction(0)
    deducted: Fraction = Fraction(0)  # from the total, not from a part
    would_earn: Fraction | None = None
    time: datetime | None = None
    attempts: tuple[datetime, ...] = ()  # if there were several; the graded one first
    late: bool = False
    reason: str = ""
    confinement: str = ""
    flags: tuple[Flag, ...] = ()
    mistakes: tuple[Mistake, ...] = ()


def row_of(grade: Grade) -> Row:
    receipt = grade.judged.receipt
    return Row(
        id=grade.id,
        status=grade.status,
        score=grade.score,
        scores={graded.part.id: graded.score for graded in grade.parts},
        correct=tuple(graded.part.id for graded in grade.parts if standing(graded) == "passed"),
        name=wording.names(grade),
        people=receipt.people,
        waiting=grade.waiting if grade.status == "graded" else Fraction(0),
        deducted=sum((deduction.points for deduction in grade.deductions), Fraction(0)),
        would_earn=grade.would_earn,
        time=grade.time,
        attempts=receipt.attempts,
        late=grade.late,
        reason=wording.shortened(grade.reason, _LONGEST),
        confinement=grade.judged.findings.confinement,
        flags=tuple(
            Flag(need, wording.shortened(detail, _LONGEST))
            for need, detail in dict.fromkeys(_needs(grade))
        ),
        mistakes=(*filter(None, map(_mistake, grade.parts)), *_broken_rules(grade)),
    )


def by_need(rows: Sequence[Row]) -> dict[Need, list[tuple[Row, str]]]:
    """The students under each need that arose, with the details."""
    found: dict[Need, list[tuple[Row, str]]] = {need: [] for need in NEEDS}
    for row in rows:
        for need in {flag.need for flag in row.flags}:
            details = " ".join(flag.detail for flag in row.flags if flag.need == need)
            found[need].append((row, details))
    return {need: students for need, students in found.items() if students}


def _needs(grade: Grade) -> Iterator[tuple[Need, str]]:
    receipt, findings = grade.judged.receipt, grade.judged.findings
    if grade.status == "error":
        yield "error", grade.reason.strip().rpartition("\n")[2]  # a traceback ends in its cause
        return
    if receipt.refusal:
        yield "unreadable", receipt.refusal
        return
    if grade.status == "rejected":
        lost = f" It would earn {display(grade.would_earn)}." if grade.would_earn else ""
        yield "rejected", grade.reason + lost
    elif grade.waiting:
        yield "waiting", ""
    if grade.late and grade.status == "graded":
        yield (
            "late",
            f"Handed in {wording.moment(grade.time, grade.due)}." if grade.time else "",
        )
    if not findings.repeatable:
        yield "clock", ""
    lacks_a_file = any(not (graded.findings.file or graded.part.bonus) for graded in grade.parts)
    for note in findings.notes:
        if note.kind == "ambiguous" or note.kind == "renamed":
            yield note.kind, note.message
        elif note.kind == "missing" and lacks_a_file:
            yield "no file", note.message
        elif note.kind == "header":
            yield "note", note.message
    if stale := wording.stale_marks(grade):
        yield "stale", ", ".join(stale)
    for graded in grade.parts:
        for violation in free_violations(graded):
            yield "note", violation.message


def _broken_rules(grade: Grade) -> Iterator[Mistake]:
    """Those that cost points, grouped whatever the student called the function that did it."""
    for graded in grade.parts:
        costly = {
            f"{found.rule}: {found.message.replace(f'`{found.function}`', '')}": found.message
            for found in violations(graded)
            if found.cost
        }
        for behaviour, message in costly.items():
            failure = Failure("misuse", wording.shortened(message, _LONGEST))
            yield Mistake(graded.part.id, wording.shortened(behaviour, _LONGEST), failure)


def _mistake(graded: PartGrade) -> Mistake | None:
    findings = graded.findings
    if findings.caused_by or not findings.behaviour or standing(graded) != "failed":
        return None
    test = lead_test(findings)
    if not test or not test.failure or test.failure.kind in ("missing", "not started", "syntax"):
        return None
    expected, actual = excerpts(test.failure.expected, test.failure.actual, _LONGEST)
    failure = replace(
        test.failure,
        message=wording.shortened(test.failure.message, _LONGEST),
        call=wording.shortened(test.failure.call, _LONGEST),
        typed=wording.shortened(test.failure.typed, _LONGEST),
        expected=expected,
        actual=actual,
        advice="",
        printed="",
        traceback=(),
        snippet="",
    )
    return Mistake(graded.part.id, findings.behaviour, failure)
