"""Finds the hand-ins in what staff point at, without reading them yet."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from grader.discovery.recognise import Download, recognise
from grader.discovery.student import Student, hand_in_of, plain_student
from grader.discovery.unknown_download import refuse_unknown_download
from grader.errors import UserError
from grader.intake import ids, limits, names, tree
from grader.intake.handin import HandIn, expected_files
from grader.intake.layout import Layout
from grader.intake.listings import stem
from grader.intake.model import Person
from grader.intake.tree import DiskFolder, Entry, File, Folder
from grader.spec.model import AssignmentSpec
from grader.systems.download import DownloadContext, DownloadPiece, Owner

__all__ = ["HandIn", "discover"]

_MOST_SECTIONS = 20  # of more folders or archives, only the largest are searched for classes
_MOST_WRAPPERS = 6


def discover(
    paths: Sequence[Path],
    assignment: AssignmentSpec,
    deadline: Callable[[str], datetime | None],
    earlier: Mapping[str, Sequence[Person]] | None = None,
    last_day: Callable[[str], datetime | None] = lambda id: None,
) -> list[HandIn]:
    """Every hand-in under `paths`, by ID. `deadline(id)` decides among a student's attempts.

    `earlier` says whose each ID was in earlier runs. They keep it, and no namesake gets it.
    Among attempts that are all late, one by `last_day(id)` counts before any that is later.
    """
    students = list(_Search(assignment).students(paths))
    expected = expected_files(assignment)
    wishes = [(student.ids, student.pieces[0].owner.people) for student in students]
    chosen = ids.unique_ids(ids.respecting(earlier or {}, wishes))
    hand_ins = (
        hand_in_of(id, student, deadline(id), last_day(id), expected)
        for id, student in zip(chosen, students, strict=True)
    )
    return sorted(hand_ins, key=lambda hand_in: hand_in.receipt.id)


class _Search:
    def __init__(self, assignment: AssignmentSpec) -> None:
        self._expected = expected_files(assignment)
        self._layout = Layout(assignment)
        self._listings = self._layout.listings
        self._context = DownloadContext(ZoneInfo(assignment.policy.timezone), self._layout)

    def students(self, paths: Sequence[Path]) -> Iterator[Student]:
        distinct = {path.resolve(): path for path in paths}
        singles: dict[str, list[Entry]] = {}
        for whole, path in sorted(distinct.items()):
            entry = self._checked(path)
            download = self._download([entry])
            # An entry of a download is one student's, whatever it holds.
            several = [] if download and download.is_certain else self._several(entry)
            yield from several
            if not several:
                singles.setdefault(names.tidy(whole.parent.name), []).append(entry)
        for place, entries in singles.items():
            if download := self._download(entries):
                yield from self._from_download(download, place)
            else:
                yield from (self._single(entry, place, len(distinct) == 1) for entry in entries)

    def _download(self, entries: Sequence[Entry]) -> Download | None:
        return recognise(entries, self._context)

    def _several(self, holder: Entry, wrappers: int = _MOST_WRAPPERS) -> list[Student]:
        """The students in a download or a class; none if `holder` is one hand-in."""
        everything = self._listings.entries_of(holder, limits.CLASS_ENTRIES)
        place = stem(holder)
        download = self._download(everything)
        if download and download.is_certain:
            refuse_unknown_download(download.others, f"Part of {holder.name}", self._expected)
            return list(self._from_download(download, place))
        entries = [entry for entry in everything if not self._listings.is_paperwork(entry)]
        if wrappers and (students := self._further_in(entries, place, wrappers - 1)):
            return students
        if download:
            return list(self._from_download(download, place))
        named_by_staff = wrappers == _MOST_WRAPPERS and isinstance(holder, DiskFolder)
        is_class = self._layout.is_class if named_by_staff else self._layout.is_packed_class
        if is_class(entries, place):
            refuse_unknown_download(entries, holder.name, self._expected)
            return [self._classmate(entry, place) for entry in entries]
        return []

    def _further_in(self, entries: Sequence[Entry], place: str, wrappers: int) -> list[Student]:
        """The students in a wrapping folder, or in one that holds downloads or sections."""
        if len(entries) == 1:
            return self._several(entries[0], wrappers)
        searched = self._largest(entries)
        downloads = {entry: self._download_in(entry) for entry in searched}
        only_classes = len(searched) == len(entries) and all(
            downloads[entry] or self._layout.is_section(entry, among_sections=True)
            for entry in searched
        )
        classes: dict[Entry, list[Student]] = {}
        for entry in searched:
            if download := downloads[entry]:
                classes[entry] = list(self._from_download(download, stem(entry)))
            elif only_classes or self._layout.is_section(entry, among_sections=False):
                classes[entry] = self._several(entry, 0)
        if not any(classes.values()):
            return []
        students = []
        for entry in entries:
            students += classes.get(entry) or [self._classmate(entry, place)]
        return students

    def _download_in(self, entry: Entry) -> Download | None:
        """`entry` may well be a student's, and nothing in it may stop or rename the class."""
        entries = self._listings.entries_of(entry, limits.CLASS_ENTRIES)
        if len(entries) == 1 and isinstance(entries[0], Folder):
            entries = self._listings.entries_of(entries[0])
        try:
            download = self._download(entries)
        except UserError:
            return None
        return download if download and download.owners > 1 else None

    def _single(self, entry: Entry, place: str, alone: bool) -> Student:
        """One hand-in. A folder whose only entry has a student's name is a class of one."""
        if isinstance(entry, Folder):
            inside = [inner for inner in entry.entries() if not self._listings.is_paperwork(inner)]
            # Of several paths, `ann/` with its `solution.py` is more likely a student than a class.
            names_one = self._layout.could_be_id if alone else self._layout.is_personal
            if len(inside) == 1 and names_one(inside[0], entry.name):
                return self._classmate(inside[0], entry.name)
        return plain_student(entry, place)

    def _classmate(self, entry: Entry, place: str) -> Student:
        """A bare file that bears a student's name was so named by whoever gathered the class."""
        gathered = not isinstance(entry, Folder) and self._layout.could_be_id(entry, "")
        return plain_student(entry, place, given_name="" if gathered else None)

    def _from_download(self, download: Download, place: str) -> Iterator[Student]:
        by_owner: dict[Owner, list[DownloadPiece]] = {}
        for piece in download.pieces:
            by_owner.setdefault(piece.owner, []).append(piece)
        system = download.system.name
        for owner, pieces in by_owner.items():
            yield Student((*owner.ids, f"{owner.ids[-1]}-{place}"), tuple(pieces), system)
        for entry in download.others:
            if not self._listings.is_paperwork(entry):
                yield plain_student(entry, place)

    def _largest(self, entries: Sequence[Entry]) -> list[Entry]:
        files = [entry for entry in entries if isinstance(entry, File)]
        if len(files) > _MOST_SECTIONS:  # opening them takes time, and a class outweighs a student
            usual = sorted(file.size for file in files)[len(files) // 2]
            files = [file for file in files if file.size > 1.5 * usual]
        folders = [entry for entry in entries if isinstance(entry, Folder)]
        return [
            *heapq.nlargest(_MOST_SECTIONS, files, key=lambda file: file.size),
            *heapq.nlargest(
                _MOST_SECTIONS, folders, key=lambda one: len(self._listings.entries_of(one))
            ),
        ]

    def _checked(self, path: Path) -> Entry:
        entry = tree.entry_at(path)
        try:
            empty = isinstance(entry, Folder) and all(
                map(self._listings.is_paperwork, entry.entries())
            )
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
