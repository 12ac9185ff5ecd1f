"""A grade, and what it is made from. Points stay exact; views round them once."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal

from grader.findings import Findings, PartFindings
from grader.intake.model import Receipt
from grader.repairs import Repair
from grader.spec.model import Part, RepairsShown

Status = Literal["graded", "rejected", "error"]


@dataclass(frozen=True)
class Judged:
    """All that scoring needs to know of a hand-in. Stored, so that new marks need no rerun."""

    receipt: Receipt
    findings: Findings = Findings()  # empty when the hand-in was unreadable, or on an error
    error: str = ""  # the grader's own fault


@dataclass(frozen=True)
class Deduction:
    kind: Literal["design", "header", "renamed", "late", "staff"]
    points: Fraction
    reason: str


@dataclass(frozen=True)
class PartGrade:
    part: Part
    findings: PartFindings
    earned: Fraction | None  # before deductions; None while it waits for a person
    score: Fraction | None
    deductions: tuple[Deduction, ...] = ()
    comment: str = ""  # from staff, for the student
    overridden: bool = False
    stale_mark: bool = False  # the work has changed since staff marked it
    repair: Repair | None = None  # added after scoring, on which it has no bearing


@dataclass(frozen=True)
class Grade:
    judged: Judged
    assignment: str
    title: str
    status: Status
    score: Fraction | None  # 0 when rejected, None on an error; waiting parts add nothing yet
    max_score: Fraction
    parts: tuple[PartGrade, ...] = ()  # every part that was asked for, in the spec's order
    deductions: tuple[Deduction, ...] = ()  # from the total
    reason: str = ""  # why it was rejected, or what the error was
    would_earn: Fraction | None = None  # had it not been rejected
    due: datetime | None = None  # this student's deadline
    late: bool = False
    comment: str = ""  # from staff, on the whole hand-in
    time: datetime | None = None  # of the hand-in: as staff gave it, or else the receipt's
    stale_mark: bool = False  # the work has changed since staff deducted from the total
    extended: bool = False  # `due` is an extension that staff gave to this student
    class_due: datetime | None = None  # the deadline without any extension
    repairs_shown: RepairsShown = "nothing"  # to the student

    @property
    def id(self) -> str:
        return self.judged.receipt.id

    @property
    def waiting(self) -> Fraction:
        """The points that a person has yet to decide."""
        return sum(
            (graded.part.points for graded in self.parts if graded.score is None), Fraction()
        )
