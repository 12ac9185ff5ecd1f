"""Decides which course system, if any, wrote a folder's entries."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.intake.tree import Entry
from grader.systems.download import DownloadContext, DownloadPiece
from grader.systems.model import CourseSystem
from grader.systems.registry import SYSTEMS


@dataclass(frozen=True)
class Download:
    system: CourseSystem
    pieces: list[DownloadPiece]
    others: list[Entry]  # entries that are not in the system's style

    @property
    def owners(self) -> int:
        return len({piece.owner for piece in self.pieces})

    @property
    def is_certain(self) -> bool:
        return self.system.download.distinctive or self.owners > 1


def recognise(entries: Sequence[Entry], context: DownloadContext) -> Download | None:
    """The download of the system that can read the most entries."""
    readings = [(system, system.download.read(entries, context)) for system in SYSTEMS]
    system, pieces = max(readings, key=lambda reading: len(reading[1]))
    if not pieces:
        return None
    known = {*system.download.own_files, *(piece.origin for piece in pieces)}
    return Download(system, pieces, [entry for entry in entries if entry.name not in known])
