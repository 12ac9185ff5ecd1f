"""Finds the hand-ins in what staff point at, without reading them yet."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from grader.discovery.recognise import Download, recognise
from grader.discovery.unknown_download import refuse_unknown_download
from grader.errors import UserError
from grader.intake import ids, layout, limits, names, tree
from grader.intake.handin import HandIn, expected_files
from grader.intake.layout import Layout
from grader.intake.model import Person, Receipt, System, is_late
from grader.intake.tree import DiskFolder, Entry, File, Folder
from grader.spec.model import Assignment
from grader.systems.download import DownloadContext, Owner, Piece

__all__ = ["HandIn", "discover"]

_MOST_SECTIONS = 20  # of more folders or archives, only the largest are searched for classes
_MOST_WRAPPERS = 6


@dataclass(frozen=True)
class _Student:
    ids: tuple[str, ...]
    pieces: tuple[Piece, ...]
    system: System | None = None


def discover(
    paths: Sequence[Path],
    assignment: Assignment,
    deadline: Callable[[str], datetime | None],
    earlier: Mapping[str, Sequence[Person]] | None = None,
) -> list[HandIn]:
    """Every hand-in under `paths`, by ID. `deadline(id)` decides among a student's attempts.

    `earlier` says whose each ID was in earlier runs. They keep it, and no namesake gets it.
    """
    students = list(_Search(assignment).students(paths))
    expected = expected_files(assignment)
    wishes = [(student.ids, student.pieces[0].owner.people) for student in students]
    chosen = ids.unique_ids(ids.respecting(earlier or {}, wishes))
    hand_ins = (
        _hand_in(id, student, deadline, expected)
        for id, student in zip(chosen, students, strict=True)
    )
    return sorted(hand_ins, key=lambda hand_in: hand_in.receipt.id)


class _Search:
    def __init__(self, assignment: Assignment) -> None:
        self._expected = expected_files(assignment)
        self._layout = Layout(assignment)
        self._context = DownloadContext(ZoneInfo(assignment.policy.timezone), self._layout)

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
                yield from (self._single(entry, place, len(distinct) == 1) for entry in entries)

    def _download(self, entries: Sequence[Entry]) -> Download | None:
        return recognise(entries, self._context)

    def _several(self, holder: Entry, wrappers: int = _MOST_WRAPPERS) -> list[_Student]:
        """The students in a download or a class; none if `holder` is one hand-in."""
        everything = layout.entries_of(holder, limits.CLASS_ENTRIES)
        place = layout.stem(holder)
        download = self._download(everything)
        if download and download.is_certain:
            refuse_unknown_download(download.others, f"Part of {holder.name}", self._expected)
            return list(_from_download(download, place))
        entries = [entry for entry in everything if not layout.is_paperwork(entry)]
        if wrappers and (students := self._further_in(entries, place, wrappers - 1)):
            return students
        if download:
            return list(_from_download(download, place))
        named_by_staff = wrappers == _MOST_WRAPPERS and isinstance(holder, DiskFolder)
        is_class = self._layout.is_class if named_by_staff else self._layout.is_packed_class
        if is_class(entries, place):
            refuse_unknown_download(entries, holder.name, self._expected)
            return [self._classmate(entry, place) for entry in entries]
        return []

    def _further_in(self, entries: Sequence[Entry], place: str, wrappers: int) -> list[_Student]:
        """The students in a wrapping folder, or in one that holds downloads or sections."""
        if len(entries) == 1:
            return self._several(entries[0], wrappers)
        searched = _largest(entries)
        downloads = {entry: self._download_in(entry) for entry in searched}
        only_classes = len(searched) == len(entries) and all(
            downloads[entry] or self._layout.is_section(entry, among_sections=True)
            for entry in searched
        )
        classes: dict[Entry, list[_Student]] = {}
        for entry in searched:
            if download := downloads[entry]:
                classes[entry] = list(_from_download(download, layout.stem(entry)))
            elif only_classes or self._layout.is_section(entry, among_sections=False):
                classes[entry] = self._several(entry, 0)
        if not any(classes.values()):
            return []
        return [
            student
            for entry in entries
            for student in classes.get(entry) or [self._classmate(entry, place)]
        ]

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

    def _single(self, entry: Entry, place: str, alone: bool) -> _Student:
        """One hand-in. A folder whose only entry has a student's name is a class of one."""
        if isinstance(entry, Folder):
            inside = [inner for inner in entry.entries() if not layout.is_paperwork(inner)]
            # Of several paths, `ann/` with its `solution.py` is more likely a student than a class.
            names_one = self._layout.could_be_id if alone else self._layout.is_personal
            if len(inside) == 1 and names_one(inside[0], entry.name):
                return self._classmate(inside[0], entry.name)
        return _plain(entry, place)

    def _classmate(self, entry: Entry, place: str) -> _Student:
        """A bare file that bears a student's name was so named by whoever gathered the class."""
        gathered = not isinstance(entry, Folder) and self._layout.could_be_id(entry, "")
        return _plain(entry, place, given_name="" if gathered else None)


def _largest(entries: Sequence[Entry]) -> list[Entry]:
    files = [entry for entry in entries if isinstance(entry, File)]
    if len(files) > _MOST_SECTIONS:  # opening them takes time, and a class outweighs a student
        usual = sorted(file.size for file in files)[len(files) // 2]
        files = [file for file in files if file.size > 1.5 * usual]
    folders = [entry for entry in entries if isinstance(entry, Folder)]
    return [
        *heapq.nlargest(_MOST_SECTIONS, files, key=lambda file: file.size),
        *heapq.nlargest(_MOST_SECTIONS, folders, key=lambda one: len(layout.entries_of(one))),
    ]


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
    system = download.system.name
    for owner, pieces in by_owner.items():
        yield _Student((*owner.ids, f"{owner.ids[-1]}-{place}"), tuple(pieces), system)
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

    # A later comment, README or picture does not replace an attempt with code.
    with_files = [piece for piece in pieces if piece.uploads] or pieces
    serious = [piece for piece in pieces if any(map(_may_be_code, piece.uploads))] or with_files
    best = max(serious, key=rank)
    other_times = {piece.time for piece in serious if piece.time and piece.time != best.time}
    return [piece for piece in with_files if rank(piece) == rank(best)], tuple(sorted(other_times))


def _may_be_code(entry: Entry) -> bool:
    return not (names.is_media(entry.name) or layout.is_paperwork(entry))
