"""What staff have decided about one student's hand-in."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal

from grader.findings import Findings

Action = Literal[
    "mark",  # what a manual part earned
    "override",  # any part's score, in place of its tests and penalties
    "deduct",
    "comment",
    "waive late",
    "waive format",
    "waive renamed",
    "waive design",
    "waive header",
    "extend",  # this student's own deadline
    "handed in",  # the true time of the hand-in
]

# These carry points, and so rest on the work as staff saw it.
WITH_POINTS: tuple[Action, ...] = ("mark", "override", "deduct")


@dataclass(frozen=True)
class Mark:
    action: Action
    part: str = ""  # empty for the whole hand-in
    points: Fraction = Fraction(0)
    comment: str = ""
    time: datetime | None = None
    work: str = ""  # the `work_digest` of what staff saw; empty when that is not known


@dataclass(frozen=True)
class StudentMarks:
    marks: tuple[Mark, ...] = ()  # at most one for each action and part, but for deductions

    def find(self, action: Action, part: str = "") -> Mark | None:
        return next((mark for mark in self.on(part) if mark.action == action), None)

    def on(self, part: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.part == part]

    def deductions(self, part: str = "") -> list[Mark]:
        return [mark for mark in self.on(part) if mark.action == "deduct"]

    def time(self, action: Action) -> datetime | None:
        mark = self.find(action)
        return mark.time if mark else None

    def waives(self, waiver: Action, part: str = "") -> bool:
        """A waiver for the whole hand-in covers each of its parts."""
        return bool(self.find(waiver, part) or self.find(waiver))

    def comment(self, part: str = "") -> str:
        """What staff have to say to the student. A deduction carries its own reason."""
        said = (_sentence(mark) for mark in self.on(part) if mark.action != "deduct")
        return "\n".join(filter(None, said))

    def stale(self, findings: Findings, part: str = "") -> bool:
        """Whether points were given or taken for work that has changed since."""
        return any(is_stale(mark, findings) for mark in self.on(part))


NO_MARKS = StudentMarks()


def is_stale(mark: Mark, findings: Findings) -> bool:
    return mark.action in WITH_POINTS and mark.work not in ("", work_digest(findings, mark.part))


def work_digest(findings: Findings, part: str = "") -> str:
    """Stands for a manual part's answer, another part's file, or with no part every file."""
    found = next((found for found in findings.parts if found.id == part), None)
    if found is None:
        texts = sorted(findings.sources.values())
    elif found.answer is not None:
        texts = [found.answer.text]
    else:
        texts = [findings.sources.get(found.file, "")]
    lines: list[str] = []
    for text in texts:
        lines += [line.rstrip() for line in text.strip().splitlines()]
    return hashlib.sha256("\n".join(lines).encode("utf-8", "replace")).hexdigest()[:10]


def _sentence(mark: Mark) -> str:
    if mark.action.startswith("waive "):
        return f"The {mark.action.removeprefix('waive ')} penalty is waived. {mark.comment}".strip()
    return mark.comment
