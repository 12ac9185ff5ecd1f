"""Notices saved files by polling, which works alike on every system."""

import os
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.errors import UserError
from grader.handout.folder import walk
from grader.intake import tree
from grader.intake.limits import Refusal

_POLL_SECONDS = 0.25


def saves(path: Path, ignored: Collection[Path]) -> Iterator[None]:
    """Yields at once, and then whenever `path` has changed and come to rest."""
    skipped = {os.path.realpath(file) for file in ignored}
    checked = _state(path, skipped)
    yield
    last = checked
    while True:
        time.sleep(_POLL_SECONDS)
        now = _state(path, skipped)
        if now == last != checked:  # an editor may take several steps to save
            checked = now
            yield
        last = now


def _state(path: Path, skipped: set[str]) -> object:
    try:
        top = tree.entry_at(Path(os.path.realpath(path)))
        entries = walk(top) if isinstance(top, tree.Folder) else [(top.name, top)]
        return {
            name: (entry.size, os.stat(entry.path).st_mtime_ns)
            if isinstance(entry, tree.DiskFile)
            else None
            for name, entry in entries
            if not (isinstance(entry, tree.DiskFile) and entry.path in skipped)
        }
    except (OSError, Refusal, UserError):
        return None  # the check itself says what is wrong
