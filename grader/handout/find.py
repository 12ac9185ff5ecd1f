"""Finds the plan that a handout carries, in its folder or in an archive of that folder."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import UserError

if TYPE_CHECKING:
    from grader.plan.model import Plan

FOLDER, _FILE = ".grader", "plan.json"
PLAN_PATH = f"{FOLDER}/{_FILE}"

_LARGEST_PLAN = 200_000_000
_DEEPEST = 3  # folders that zipping and unzipping may have put around the handout


@dataclass(frozen=True)
class Handout:
    root: Path  # a folder, or an archive
    stored: bytes

    @cached_property
    def plan(self) -> "Plan":
        from grader.planner.stored import load_plan  # late, so that the sandbox can start meanwhile

        return load_plan(self.stored, str(self.root / PLAN_PATH))


def handout_around(path: Path) -> Handout | None:
    """The nearest unpacked handout at or above `path`."""
    path = Path(os.path.abspath(path))
    for folder in (path, *path.parents):
        if os.path.isfile(folder / PLAN_PATH):
            try:
                return Handout(folder, (folder / PLAN_PATH).read_bytes())
            except OSError as error:
                raise UserError(
                    f"Cannot read {folder / PLAN_PATH}: {error.strerror}. Unpack the handout again."
                ) from error
    return None


def handout_within(path: Path) -> Handout | None:
    """The handout that an archive was made of."""
    from grader.intake import archives, tree
    from grader.intake.limits import Budget, Refusal

    try:
        archive = tree.entry_at(path)
        if not isinstance(archive, tree.File) or not (packing := archives.packing_of(archive)):
            return None
        folders = [archives.unpack(archive, packing, Budget())]
        for _ in range(_DEEPEST + 1):
            inner = (entry for folder in folders for entry in folder.everything())
            folders = [e for e in inner if isinstance(e, tree.Folder) and e.name != "__MACOSX"]
            ours = [folder for folder in folders if folder.name == FOLDER]
            for entry in (entry for folder in ours for entry in folder.everything()):
                if isinstance(entry, tree.File) and entry.name == _FILE:
                    return Handout(path, entry.read(min(entry.size, _LARGEST_PLAN)))
    except Refusal as refusal:
        raise UserError(str(refusal)) from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    return None
