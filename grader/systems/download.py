"""What a download says about each of its entries."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from grader.intake.layout import Layout
from grader.intake.model import Person
from grader.intake.tree import Entry, Folder


@dataclass(frozen=True)
class DownloadContext:
    """What the assignment tells of how to read a download."""

    zone: tzinfo  # of times that name none
    layout: Layout


@dataclass(frozen=True)
class Owner:
    """A student or a group. Entries with equal owners belong to one hand-in."""

    ids: tuple[str, ...]  # the most readable first; the others are for a clash
    people: tuple[Person, ...] = ()


@dataclass(frozen=True)
class DownloadPiece:
    """One entry of a download. An owner's pieces of equal time and version are one attempt."""

    owner: Owner
    origin: str
    uploads: tuple[Entry, ...]  # without the system's prefix in their names
    time: datetime | None = None
    version: int = 0
    late: bool = False
    given_name: str | None = None  # as in a submission's `given_names`
    unpacked: bool = False  # what the student uploaded can no longer be seen


def uploads_in(entry: Entry, file_name: str | None) -> tuple[Entry, ...]:
    """What a student uploaded: the files in their folder, or one file with a prefix to its name."""
    if file_name or not isinstance(entry, Folder):
        return (replace(entry, name=file_name or entry.name),)
    try:
        return tuple(entry.entries())
    except OSError:
        return (entry,)  # opening the hand-in gives the reason
