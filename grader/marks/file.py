"""Saves marks so that none is lost to a crash, a power cut, a second marker or an old copy."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.files import remove_drafts, write_file
from grader.marks.history import History, LostMark
from grader.marks.lock import locked
from grader.marks.row import MarkEntry, Slot, is_allowed, same_decision
from grader.marks.sheet import MarkSheet
from grader.spec.model import AssignmentSpec

Changes = dict[Slot, MarkEntry | None]  # None empties the slot

_TRIES = 10
_LOST_SHOWN = 20


@dataclass(frozen=True)
class MarksFile:
    course: Path
    assignment: AssignmentSpec

    @property
    def path(self) -> Path:
        return self.course / "marks" / f"{self.assignment.name}.csv"

    def read(self) -> MarkSheet:
        return MarkSheet(self.path, self.assignment)

    @contextlib.contextmanager
    def edit(self) -> Iterator[tuple[MarkSheet, Changes]]:
        """Gives the marks as they are now, and saves the changes that the block adds."""
        with self._open() as (sheet, history, _):
            changes = Changes()
            yield sheet, changes
            self._save(sheet, changes)
            for slot, new in changes.items():
                # A new stamp on a row from an old copy does not make that row the latest decision.
                if not same_decision(sheet.get(slot), new):
                    history.add_change(sheet.get(slot), new)

    def lost(self) -> list[LostMark]:
        """The decisions that have gone from the file, other than through `edit`."""
        if not self.path.exists() and not self._history_path.exists():
            return []
        with self._open() as (_, _, lost):
            return lost

    def restore_lost(self) -> list[LostMark]:
        with self._open() as (sheet, _, lost):
            self._save(sheet, {mark.latest.entry.slot: mark.latest.result for mark in lost})
            return lost

    def forget_lost(self) -> list[LostMark]:
        """Take the file as it stands to be what staff mean."""
        with self._open() as (_, history, lost):
            for mark in lost:
                history.add_change(mark.latest.result, mark.found)
            history.save()
            return lost

    def cautions(self) -> list[str]:
        """A warning that names the lost marks, if there are any."""
        try:
            lost = self.lost()
        except UserError as error:
            return [f"It is not known whether marks have gone from {self.path}. {error}"]
        if not lost:
            return []
        lines = [f"  {mark.student}, {mark.description}" for mark in lost[:_LOST_SHOWN]]
        command = f"grader marks {self.assignment.name}"
        if len(lost) > _LOST_SHOWN:
            lines.append(f"  ... and {len(lost) - _LOST_SHOWN} more, which `{command}` lists.")
        count = "1 mark has" if len(lost) == 1 else f"{len(lost)} marks have"
        heading = f"{count} gone from {self.path}, as when an old copy is saved over it:"
        advice = (
            f"Run `{command} --restore` to put back what has gone, "
            f"or `{command} --forget` if it was removed on purpose."
        )
        return ["\n".join([heading, *lines, advice])]

    @property
    def _history_path(self) -> Path:
        return self.path.with_name(f".{self.assignment.name}.history")

    @contextlib.contextmanager
    def _open(self) -> Iterator[tuple[MarkSheet, History, list[LostMark]]]:
        """The marks, their history and what they have lost, under the lock."""
        folder = self.path.parent
        with locked(folder):
            sheet, history = self.read(), History(self._history_path)
            lost = [
                mark
                for mark in history.catch_up(sheet)
                if is_allowed(mark.latest.entry, self.assignment)
            ]
            yield sheet, history, lost
            # The marks are saved by now. What the history misses, it learns at the next look.
            with contextlib.suppress(UserError):
                if not (folder / ".gitignore").exists():
                    write_file(folder / ".gitignore", ".*\n")
                history.save()

    def _save(self, sheet: MarkSheet, changes: Changes) -> None:
        if changes:
            remove_drafts(self.path.parent)
            self._replace(sheet.after(changes))
            _sync_folder(self.path.parent)

    def _replace(self, content: bytes) -> None:
        # Windows will not replace a file that is open: briefly by a reader, for good by Excel.
        for tries_left in reversed(range(_TRIES)):
            try:
                return write_file(self.path, content, durable=True)
            except UserError as error:
                if not isinstance(error.__cause__, PermissionError):
                    raise
                if not tries_left:
                    raise UserError(
                        f"Cannot save {self.path}. If a spreadsheet has it open, close it there. "
                        "Otherwise check its permissions. Then try again."
                    ) from error
            time.sleep(0.05)
        return None


def _sync_folder(folder: Path) -> None:
    """Makes the renaming durable too, on systems that let a folder be opened."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
