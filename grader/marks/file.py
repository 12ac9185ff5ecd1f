"""Saves marks so that none is lost to a crash, a power cut or a second marker."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.files import remove_drafts, write_file
from grader.marks.lock import locked
from grader.marks.row import Entry, Slot
from grader.marks.sheet import MarkSheet
from grader.spec.model import Assignment

Changes = dict[Slot, Entry | None]  # None empties the slot

_TRIES = 10


@dataclass(frozen=True)
class MarksFile:
    course: Path
    assignment: Assignment

    @property
    def path(self) -> Path:
        return self.course / "marks" / f"{self.assignment.name}.csv"

    def read(self) -> MarkSheet:
        return MarkSheet(self.path, self.assignment)

    @contextlib.contextmanager
    def edit(self) -> Iterator[tuple[MarkSheet, Changes]]:
        """Gives the marks as they are now, and saves the changes that the block adds."""
        folder = self.path.parent
        with locked(folder):
            sheet, changes = self.read(), Changes()
            yield sheet, changes
            if changes:
                remove_drafts(folder)
                if not (folder / ".gitignore").exists():
                    write_file(folder / ".gitignore", ".*\n")
                self._replace(sheet.after(changes))
                _sync_folder(folder)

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
