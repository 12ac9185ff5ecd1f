"""Finds the hand-ins in what staff point at, without reading them yet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.errors import UserError
from grader.intake import ids, layout, limits, names, tree
from grader.intake.downloads.model import Owner, Piece
from grader.intake.downloads.recognise import Download, recognise
from grader.intake.handin import HandIn, expected_files
from grader.intake.layout import Layout
from grader.intake.model import Receipt, System, is_late
from grader.intake.tree import DiskFolder, Entry, Folder
from grader.spec.model import Assignment

__all__ = ["HandIn", "discover"]

_MOST_SECTIONS = 20  # a folder with more entries is not searched for downloads among them
_MOST_WRAPPERS = 6


@dataclass(frozen=True)
class _Student:
    ids: tuple[str, ...]
    pieces: tuple[Piece, ...]
    system: System | None = None


def discover(
    paths: Sequence[Path], assignment: Assignment, deadline: Callable[[str], datetime | None]
) -> list[HandIn]:
    """Every hand-in under `paths`, by ID. `deadline(id)` decides among a student's attempts."""
    students = list(_Search(assignment).students(paths))
    expected = expected_files(assignment)
    chosen = ids.unique_ids([student.ids for student in students])
    hand_ins = (
        _hand_in(id, student, deadline, expected)
        for id, student in zip(chosen, students, strict=True)
    )
    return sorted(hand_ins, key=lambda hand_in: hand_in.receipt.id)


class _Search:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._layout = Layout(assignment)

    def students(self, paths: Sequence[Path]) -> Iterator[_Student]:
        distinct = {path.resolve(): path for path in paths}
        singles: dict[str, list[Entry]] = {}
        for whole, path in sorted(distinct.items()):
            entry = _checked(path)
            download = self._download([entry])
            # An entry of a download is one student's, whatever it holds.
            several = [] if download and download.is_certain else self._several(entry)
            yield from several
            if not several:
                singles.setdefault(names.tidy(whole.parent.name), []).append(entry)
        for place, entries in singles.items():
            if download := self._download(entries):
                yield from _from_download(download, place)
            else:
                yield from (self._single(entry, place) for entry in entries)

    def _download(self, entries: Sequence[Entry]) -> Download | None:
        return recognise(entries, self._assignment, self._layout)

    def _several(self, holder: Entry, wrappers: int = _MOST_WRAPPERS) -> list[_Student]:
        """The students in a download or a class; none if `holder` is one hand-in."""
        everything = layout.entries_of(holder, limits.CLASS_ENTRIES)
        place = layout.stem(holder)
        download = self._download(everything)
        if download and download.is_certain:
            return list(_from_download(download, place))
        entries = [entry for entry in everything if not layout.is_paperwork(entry)]
        if wrappers and (students := self._further_in(entries, place, wrappers - 1)):
            return students
        if download:
            return list(_from_download(download, place))
        if self._layout.is_class(entries, place, zipped=not isinstance(holder, DiskFolder)):
            return [self._classmate(entry, place) for entry in entries]
        return []

    def _further_in(self, entries: Sequence[Entry], place: str, wrappers: int) -> list[_Student]:
        """The students in a wrapping folder, or in one that holds downloads or only classes."""
        if len(entries) > _MOST_SECTIONS:
            return []
        if len(entries) == 1:
            return self._several(entries[0], wrappers)
        downloads = [self._download_in(entry) for entry in entries]
        sections = (
            d or self._layout.is_section(e) for e, d in zip(entries, downloads, strict=True)
        )
        all_sections = all(sections)
        if not all_sections and not any(downloads):
            return []
        students: list[_Student] = []
        for entry, download in zip(entries, downloads, strict=True):
            if download:
                students += _from_download(download, layout.stem(entry))
            else:
                section = self._several(entry, 0) if all_sections else []
                students += section or [self._classmate(entry, place)]
        return students

    def _download_in(self, entry: Entry) -> Download | None:
        """`entry` may well be a student's, and nothing in it may stop or rename the class."""
        entries = layout.entries_of(entry, limits.CLASS_ENTRIES)
        if len(entries) == 1 and isinstance(entries[0], Folder):
            entries = layout.entries_of(entries[0])
        try:
            download = self._download(entries)
        except UserError:
            return None
        return download if download and download.owners > 1 else None

    def _single(self, entry: Entry, place: str) -> _Student:
        """One hand-in. A folder whose only entry has a student's name is a class of one."""
        if isinstance(entry, Folder):
            inside = [inner for inner in entry.entries() if not layout.is_paperwork(inner)]
            if len(inside) == 1 and self._layout.is_personal(inside[0], entry.name):
                return self._classmate(inside[0], entry.name)
        return _plain(entry, place)

    def _classmate(self, entry: Entry, place: str) -> _Student:
        """A bare file that bears a student's name was so named by whoever gathered the class."""
        gathered = not isinstance(entry, Folder) and self._layout.is_personal(entry)
        return _plain(entry, place, given_name="" if gathered else None)


def _checked(path: Path) -> Entry:
    entry = tree.entry_at(path)
    try:
        empty = isinstance(entry, Folder) and all(map(layout.is_paperwork, entry.entries()))
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. Choose a folder that you may read."
        ) from error
    if empty:
        raise UserError(
            f"There are no hand-ins in {path}. Put the students' zips, folders or files there, "
            "or give the path of the course system's download."
        )
    return entry


def _plain(entry: Entry, place: str, given_name: str | None = None) -> _Student:
    name = layout.stem(entry)
    choices = (
        name,
        f"{name}-folder" if isinstance(entry, Folder) else entry.name,
        f"{name}-{place}",
        f"{name}-{ids.fingerprint(f'{place}/{entry.name}')}",
    )
    unpacked = isinstance(entry, Folder)
    piece = Piece(Owner(choices), entry.name, (entry,), unpacked=unpacked, given_name=given_name)
    return _Student(choices, (piece,))


def _from_download(download: Download, place: str) -> Iterator[_Student]:
    by_owner: dict[Owner, list[Piece]] = {}
    for piece in download.pieces:
        by_owner.setdefault(piece.owner, []).append(piece)
    for owner, pieces in by_owner.items():
        yield _Student((*owner.ids, f"{owner.ids[-1]}-{place}"), tuple(pieces), download.system)
    for entry in download.others:
        if not layout.is_paperwork(entry):
            yield _plain(entry, place)


def _hand_in(
    id: str,
    student: _Student,
    deadline: Callable[[str], datetime | None],
    expected: tuple[str, ...],
) -> HandIn:
    pieces, other_times = _attempt_that_counts(student.pieces, deadline(id))
    first = pieces[0]
    uploads = tuple(upload for piece in pieces for upload in piece.uploads)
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
    pieces: Sequence[Piece], due: datetime | None
) -> tuple[list[Piece], tuple[datetime, ...]]:
    """The latest attempt on time, or else the latest; and the times of the others."""

    def rank(piece: Piece) -> tuple[bool, float, int]:
        instant = piece.time.timestamp() if piece.time else 0.0
        return not is_late(piece.time, due), instant, piece.version

    # An attempt with no files, such as a comment to staff, does not replace one with files.
    with_files = [piece for piece in pieces if piece.uploads] or pieces
    best = max(with_files, key=rank)
    other_times = {piece.time for piece in pieces if piece.time and piece.time != best.time}
    return [piece for piece in with_files if rank(piece) == rank(best)], tuple(sorted(other_times))
