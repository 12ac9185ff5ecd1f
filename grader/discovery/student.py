"""All that was found of one student's work, and the attempt among it that counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from grader.intake import ids, names
from grader.intake.handin import HandIn
from grader.intake.listings import is_paperwork_file, stem
from grader.intake.model import Receipt, System, is_late
from grader.intake.tree import Entry, Folder
from grader.systems.download import DownloadPiece, Owner


@dataclass(frozen=True)
class Student:
    ids: tuple[str, ...]  # the most readable first; the others are for a clash
    pieces: tuple[DownloadPiece, ...]
    system: System | None = None


def plain_student(entry: Entry, place: str, given_name: str | None = None) -> Student:
    name = stem(entry)
    choices = (
        name,
        f"{name}-folder" if isinstance(entry, Folder) else entry.name,
        f"{name}-{place}",
        f"{name}-{ids.fingerprint(f'{place}/{entry.name}')}",
    )
    unpacked = isinstance(entry, Folder)
    piece = DownloadPiece(
        Owner(choices), entry.name, (entry,), unpacked=unpacked, given_name=given_name
    )
    return Student(choices, (piece,))


def hand_in_of(
    id: str,
    student: Student,
    due: datetime | None,
    last_day: datetime | None,
    expected: tuple[str, ...],
) -> HandIn:
    pieces, other_times = _attempt_that_counts(student.pieces, due, last_day)
    first = pieces[0]
    uploads = tuple(chain.from_iterable(piece.uploads for piece in pieces))
    receipt = Receipt(
        id,
        first.owner.people,
        student.system,
        first.origin,
        form="folder" if first.unpacked else "file",
        time=first.time,
        marked_late=any(piece.late for piece in pieces),
        other_times=other_times,
    )
    given_names = tuple(
        (piece.uploads[0].name, piece.given_name)
        for piece in pieces
        if piece.given_name is not None
    )
    return HandIn(receipt, uploads, given_names, expected)


def _attempt_that_counts(
    pieces: Sequence[DownloadPiece], due: datetime | None, last_day: datetime | None
) -> tuple[list[DownloadPiece], tuple[datetime, ...]]:
    """The latest attempt on time, else by the `last_day`, else of all; and the others' times."""

    def rank(piece: DownloadPiece) -> tuple[bool, bool, float, int]:
        instant = piece.time.timestamp() if piece.time else 0.0
        on_time = not is_late(piece.time, due)
        return on_time, not is_late(piece.time, last_day), instant, piece.version

    # A later comment, README or picture does not replace an attempt with code.
    with_files = [piece for piece in pieces if piece.uploads] or pieces
    serious = [piece for piece in pieces if any(map(_may_be_code, piece.uploads))] or with_files
    best = max(serious, key=rank)
    other_times = {piece.time for piece in serious if piece.time and piece.time != best.time}
    return [piece for piece in with_files if rank(piece) == rank(best)], tuple(sorted(other_times))


def _may_be_code(entry: Entry) -> bool:
    return not (names.is_media(entry.name) or is_paperwork_file(entry.name))
