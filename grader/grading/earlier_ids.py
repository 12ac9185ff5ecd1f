"""Decides whether a hand-in replaces the one that had its ID in an earlier run.

A course system says whose a hand-in is. Of a plain folder or zip only the name and place are known,
so a second `jsmith` may be a new attempt, or another section's student.
"""

import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.gradebook.cautions import listed
from grader.intake import names
from grader.intake.handin import HandIn
from grader.intake.ids import safe_id
from grader.intake.tree import DiskFile, DiskFolder, Entry, Folder
from grader.intake.zips import ZipMember
from grader.reports.class_record import Origin
from grader.reports.rows import Row


@dataclass(frozen=True)
class Identified:
    hand_ins: list[HandIn]
    origins: dict[str, Origin]  # by ID
    warnings: list[str]


def identify(
    hand_ins: Sequence[HandIn],
    paths: Sequence[Path],
    course: Path,
    rows: Sequence[Row],
    earlier: Mapping[str, Origin],
) -> Identified:
    """The `hand_ins` found under `paths`, with their final IDs. `rows` is the class so far."""
    origins = _origins(hand_ins, paths, course)
    matcher = _IdMatcher(hand_ins, origins, course, rows, earlier)
    final = {hand_in.receipt.id: matcher.final_id(hand_in) for hand_in in hand_ins}
    renamed = [
        replace(hand_in, receipt=replace(hand_in.receipt, id=final[hand_in.receipt.id]))
        for hand_in in hand_ins
    ]
    return Identified(
        renamed, {final[id]: origin for id, origin in origins.items()}, matcher.warnings()
    )


class _IdMatcher:
    def __init__(
        self,
        hand_ins: Sequence[HandIn],
        origins: Mapping[str, Origin],
        course: Path,
        rows: Sequence[Row],
        earlier: Mapping[str, Origin],
    ) -> None:
        self._origins = origins
        self._course = course
        self._rows = {names.fold(row.id): row for row in rows}
        self._earlier = {row.id: earlier[row.id] for row in rows if row.id in earlier}
        self._taken = set(self._rows) | set(map(names.fold, origins))
        self._apart: list[str] = []
        self._replaced: list[str] = []

        self._kept = self._ids_kept(hand_ins)
        self._claimed = set(self._kept.values())
        self._kept_in = Counter(origins[id].place for id in self._kept)

        self._size_now = Counter(origin.place for origin in origins.values())
        self._size_then = Counter(origin.place for origin in self._earlier.values())
        self._shared: Counter[tuple[str, str]] = Counter()
        for id, origin in origins.items():
            if before := self._earlier.get(id):
                self._shared[before.place, origin.place] += 1

    def final_id(self, hand_in: HandIn) -> str:
        id = hand_in.receipt.id
        if id in self._kept:
            place = self._origins[id].place
            if 2 * self._kept_in[place] < min(self._size_then[place], self._size_now[place]):
                self._replaced.append(f"{self._kept[id]} (most others in {place} are new)")
            return self._kept[id]
        row = self._rows.get(names.fold(id))
        if row is None:
            return id
        origin, before = self._origins[id], self._earlier.get(row.id)
        if row.id in self._claimed:
            return self._set_apart(id, origin, row)
        if self._both_named(hand_in, row):
            return row.id
        if self._is_namesake(id, origin, row.id, before):
            return self._set_apart(id, origin, row)
        if before and before.place != origin.place:
            self._replaced.append(f"{row.id} (was in {before.place})")
        return row.id

    def warnings(self) -> list[str]:
        causes = {
            "Taken for other students than their namesakes of an earlier run. If they are the "
            "same, delete the reports' folder and grade only the hand-ins that count": self._apart,
            "Replaced by a later hand-in of the same name. If that is another "
            "student's, delete the reports' folder and grade both in one run": self._replaced,
        }
        return [f"{cause}: {listed(ids)}" for cause, ids in causes.items() if ids]

    def _ids_kept(self, hand_ins: Sequence[HandIn]) -> dict[str, str]:
        """A hand-in that lies where it lay keeps the ID that it had."""
        then, now = Counter(self._earlier.values()), Counter(self._origins.values())
        id_at = {origin: id for id, origin in self._earlier.items() if then[origin] == 1}
        kept = {}
        for hand_in in hand_ins:
            origin = self._origins[hand_in.receipt.id]
            had = id_at.get(origin) if now[origin] == 1 else None
            if had and not self._both_named(hand_in, self._rows[names.fold(had)]):
                kept[hand_in.receipt.id] = had
        return kept

    @staticmethod
    def _both_named(hand_in: HandIn, row: Row) -> bool:
        """Then discovery has compared the people, and the IDs can be trusted."""
        return bool(hand_in.receipt.people and row.own_people)

    def _is_namesake(self, id: str, origin: Origin, earlier_id: str, before: Origin | None) -> bool:
        if before is None:  # the first release did not note where hand-ins lay
            return id != earlier_id
        if before.place == origin.place:
            return id != earlier_id and os.path.exists(self._course / before.place / before.name)
        # Late work and a fresh download repeat most of a class's names. Another section does not.
        smaller = min(self._size_then[before.place], self._size_now[origin.place])
        return id != earlier_id or 2 * self._shared[before.place, origin.place] <= smaller

    def _set_apart(self, id: str, origin: Origin, namesake: Row) -> str:
        place = names.split_extension(Path(origin.place).name)[0]
        new_id = _unused(safe_id(f"{id}-{place}"), self._taken)
        self._taken.add(names.fold(new_id))
        self._apart.append(f"{new_id} (not {namesake.id})")
        return new_id


def _unused(wish: str, taken: Collection[str]) -> str:
    id, number = wish, 1
    while names.fold(id) in taken:
        number += 1
        id = f"{wish}-{number}"
    return id


def _origins(hand_ins: Sequence[HandIn], paths: Sequence[Path], course: Path) -> dict[str, Origin]:
    unknown = str(min(path.resolve() for path in paths))
    places: dict[str, str] = {}
    origins = {}
    for hand_in in hand_ins:
        holder = _holder(hand_in.uploads) or unknown
        if holder not in places:
            places[holder] = _from_course(holder, course)
        origins[hand_in.receipt.id] = Origin(places[holder], hand_in.receipt.origin)
    return origins


def _holder(entries: Sequence[Entry]) -> str:
    """The folder or zip on disk that holds these entries, where they tell."""
    for entry in entries:
        if isinstance(entry, DiskFile | DiskFolder):
            return os.path.dirname(os.path.abspath(entry.path))
        if isinstance(entry, ZipMember) and isinstance(entry.archive, str):
            return entry.archive
        if isinstance(entry, Folder):
            return _holder(entry.entries())
    return ""


def _from_course(path: str, course: Path) -> str:
    """Relative, so that the course can be moved."""
    try:
        return Path(os.path.relpath(os.path.realpath(path), course.resolve())).as_posix()
    except ValueError:  # on another drive
        return path
