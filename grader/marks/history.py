"""Every mark that the marks file has had, so that an old or empty copy saved over it loses none.

The history is a file of JSON lines beside the marks, and is only ever added to. The last line
about a slot says what should be in it. If the marks file has something new there, a person edited
it. If it has nothing, or something that was replaced before, the latest decision has been lost.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.marks.row import MarkEntry, Slot, same_decision
from grader.marks.sheet import MarkSheet
from grader.records import from_json, to_json
from grader.scoring.marks import WITH_POINTS, Mark
from grader.scoring.points import display


@dataclass(frozen=True)
class Revision:
    """A line of the history: a mark was given, or removed."""

    entry: MarkEntry
    removed: bool = False

    @property
    def result(self) -> MarkEntry | None:
        return None if self.removed else self.entry


@dataclass(frozen=True)
class LostMark:
    latest: Revision
    found: MarkEntry | None  # what the marks file has in its place

    @property
    def student(self) -> str:
        return self.latest.entry.student

    @property
    def description(self) -> str:
        """What was lost, without the student's ID."""
        mark = self.latest.entry.mark
        words = f"{mark.part or 'whole hand-in'}: {_summary(mark)}"
        if self.latest.removed:
            return f"{words} was removed, and is back"
        return f"{words} has gone back to {_summary(self.found.mark)}" if self.found else words


class History:
    """To be used under the lock of the marks folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._revisions: dict[Slot, list[Revision]] = {}
        self._unsaved: list[Revision] = []
        for revision in _read(path):
            self._revisions.setdefault(revision.entry.slot, []).append(revision)

    def add(self, revision: Revision) -> None:
        self._revisions.setdefault(revision.entry.slot, []).append(revision)
        self._unsaved.append(revision)

    def add_change(self, old: MarkEntry | None, new: MarkEntry | None) -> None:
        if new:
            self.add(Revision(new))
        elif old:
            self.add(Revision(old, removed=True))

    def catch_up(self, sheet: MarkSheet) -> list[LostMark]:
        """Adds what people have typed since the last look, and gives what has been lost."""
        added = [entry for entry in sheet.entries() if entry.slot not in self._revisions]
        lost = []
        for slot, revisions in self._revisions.items():
            latest, found = revisions[-1], sheet.get(slot)
            if found == latest.result:
                continue
            if found is None:
                on_purpose = _is_rewritten(latest.entry, added)
            else:
                is_old = any(same_decision(found, earlier.result) for earlier in revisions)
                on_purpose = same_decision(found, latest.result) or not is_old
            if on_purpose:
                self.add_change(latest.result, found)
            else:
                lost.append(LostMark(latest, found))
        for entry in added:
            self.add(Revision(entry))
        return sorted(lost, key=lambda each: each.latest.entry.slot)

    def save(self) -> None:
        if not self._unsaved:
            return
        # Each line begins with its line break, so that one cut short by a crash spoils no other.
        lines = "".join(f"\n{to_json(revision)}" for revision in self._unsaved)
        try:
            with self._path.open("ab") as file:
                file.write(lines.encode("ascii"))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise UserError(f"Cannot write {self._path}: {error.strerror}.") from error
        self._unsaved.clear()


def _read(path: Path) -> Iterator[Revision]:
    try:
        lines = path.read_bytes().splitlines()
    except FileNotFoundError:
        return
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    for line in lines:
        with contextlib.suppress(ValueError):
            yield from_json(Revision, line)


def _is_rewritten(gone: MarkEntry, added: Iterable[MarkEntry]) -> bool:
    """Whether a row is still there with another action, or a deduction with another reason."""
    old = gone.mark
    for entry in added:
        new = entry.mark
        if (entry.slot.student, new.part) != (gone.slot.student, old.part):
            continue
        lost_its_points = old.action in WITH_POINTS and new.action not in WITH_POINTS
        if old.comment and new.comment == old.comment and not lost_its_points:
            return True
        if (new.action, new.points) == (old.action, old.points):
            return True
    return False


def _summary(mark: Mark) -> str:
    words: list[str] = [mark.action]
    if mark.action in WITH_POINTS:
        words.append(display(mark.points))
    if mark.time:
        words.append(f"{mark.time:%Y-%m-%d %H:%M}")
    if mark.comment:
        words.append('"' + " ".join(mark.comment.split()) + '"')
    return " ".join(words)
