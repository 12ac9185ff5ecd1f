"""Reads one hand-in. Needs only the standard library."""

from pathlib import Path

from grader.intake import names, tree
from grader.intake.handin import HandIn, expected_files
from grader.intake.ids import safe_id
from grader.intake.model import Receipt, Submission
from grader.intake.tree import Folder
from grader.spec.model import AssignmentSpec


def read_hand_in(path: Path, assignment: AssignmentSpec) -> Submission:
    """A file, an archive or a working folder as one submission. `path` has to exist."""
    entry = tree.entry_at(path)
    if isinstance(entry, Folder):
        receipt = Receipt(safe_id(entry.name), origin=entry.name)
    else:
        stem, _ = names.split_extension(entry.name)
        receipt = Receipt(safe_id(stem), origin=entry.name, form="file")
    return HandIn(receipt, (entry,), expected=expected_files(assignment), working=True).open()
