"""Decides which course system, if any, wrote a folder's entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from grader.intake.layout import Layout
from grader.intake.model import System
from grader.intake.tree import Entry
from grader.spec.model import Assignment
from grader.systems import autolab, blackboard, brightspace, canvas, gradescope, moodle
from grader.systems.download import Piece


@dataclass(frozen=True)
class Download:
    system: System
    pieces: list[Piece]
    others: list[Entry]  # entries that are not in the system's style

    @property
    def owners(self) -> int:
        return len({piece.owner for piece in self.pieces})

    @property
    def is_certain(self) -> bool:
        """One name in Canvas's style proves little: `cs101_2026_4_class.zip` is in that style."""
        return self.system != "canvas" or self.owners > 1


def recognise(entries: Sequence[Entry], assignment: Assignment, layout: Layout) -> Download | None:
    zone = ZoneInfo(assignment.policy.timezone)
    readings: dict[System, list[Piece]] = {
        "gradescope": gradescope.read(entries, zone),
        "moodle": moodle.read(entries),
        "blackboard": blackboard.read(entries, zone),
        "brightspace": brightspace.read(entries, zone),
        "autolab": autolab.read(entries),
        "canvas": canvas.read(entries, layout),
    }
    system = max(readings, key=lambda system: len(readings[system]))
    if not readings[system]:
        return None
    known = {gradescope.METADATA, *(piece.origin for piece in readings[system])}
    return Download(system, readings[system], [e for e in entries if e.name not in known])
