"""The little of a grade that the class's page, sheet and summary need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Literal

from grader.intake.model import Person
from grader.repairs import Repair
from grader.reports import wording
from grader.reports.fixes import free_violations, standing
from grader.reports.mistakes import LONGEST_TEXT, Mistake, mistakes_of
from grader.reports.view.totals import total_deductions
from grader.scoring.model import Grade, Status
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


@dataclass(frozen=True)
class Flag:
    """Something that a person should look at."""

    need: Need
    detail: str = ""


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
    people_as_given: tuple[Person, ...] | None = None  # as in a receipt
    repairs: tuple[Repair, ...] = ()  # those that change something

    @property
    def own_people(self) -> tuple[Person, ...]:
        """Without what a roster has added."""
        return self.people if self.people_as_given is None else self.people_as_given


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
        people_as_given=receipt.people_as_given,
        waiting=grade.waiting if grade.status == "graded" else Fraction(0),
        deducted=sum((deduction.points for deduction in total_deductions(grade)), Fraction(0)),
        would_earn=grade.would_earn,
        time=grade.time,
        attempts=receipt.attempts,
        late=grade.late,
        reason=wording.shortened(grade.reason, LONGEST_TEXT),
        confinement=grade.judged.findings.confinement,
        flags=tuple(
            Flag(need, wording.shortened(detail, LONGEST_TEXT))
            for need, detail in dict.fromkeys(_needs(grade))
        ),
        mistakes=mistakes_of(grade),
        repairs=tuple(each.repair for each in grade.parts if each.repair and each.repair.hunks),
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
