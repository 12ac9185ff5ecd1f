"""The changes that the page asks for, checked against what the marker saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.errors import UserError
from grader.marks.file import Changes
from grader.marks.row import BadMark, MarkEntry, read_entry, same_decision
from grader.marks.sheet import MarkSheet
from grader.scoring.marks import Action
from grader.spec.model import AssignmentSpec
from grader.spec.wording import quoted

_CONFLICT = "Someone else has changed this mark since the page showed it."


@dataclass(frozen=True)
class MarkCells:
    """A mark as the page holds it."""

    points: str = ""
    comment: str = ""
    time: str = ""
    work: str = ""


@dataclass(frozen=True)
class MarkChange:
    student: str
    part: str
    action: Action
    was: MarkCells | None  # what the marker saw there
    now: MarkCells | None  # None removes the mark
    beside: tuple[MarkCells, ...] = ()  # the part's other deductions that the marker saw


class Conflict(UserError):
    """Someone else has changed a mark since the page showed it."""


def edits_for(
    changes: Sequence[MarkChange], sheet: MarkSheet, assignment: AssignmentSpec
) -> Changes:
    """Raises UserError unless every change is sound, and was made on what the sheet has now."""
    edits = Changes()
    for change in changes:
        new = _entry(change, change.now, assignment) if change.now else None
        _check_as_seen(change, sheet, assignment)
        if change.was:
            edits[_entry(change, change.was, assignment).slot] = None
        if new is None:
            continue
        if sheet.get(new.slot) and new.slot not in edits:
            raise UserError("A deduction here has that reason. Edit it, or give another reason.")
        edits[new.slot] = new
    return edits


def _check_as_seen(change: MarkChange, sheet: MarkSheet, assignment: AssignmentSpec) -> None:
    try:
        seen = [
            _entry(change, cells, assignment) for cells in (change.was, *change.beside) if cells
        ]
    except BadMark:
        raise Conflict(_CONFLICT) from None
    stored = [
        mark for mark in sheet.of(change.student).on(change.part) if mark.action == change.action
    ]
    is_unchanged = all(same_decision(entry, sheet.get(entry.slot)) for entry in seen)
    if len(stored) != len(seen) or not is_unchanged:
        raise Conflict(_CONFLICT)


def _entry(change: MarkChange, typed: MarkCells, assignment: AssignmentSpec) -> MarkEntry:
    """Checked just as a row of the file is, so that the page cannot save what will not load."""
    cells = {
        "student": change.student,
        "part": change.part,
        "action": change.action,
        "points": typed.points.strip(),
        "comment": typed.comment.strip(),
        "time": typed.time.strip(),
        "stamp": "",
    }
    entry = read_entry(cells, assignment)
    if entry is None or (entry.mark.part, entry.mark.action) != (change.part, change.action):
        raise UserError(f"{quoted(change.part)} has changed in the spec. Reload the page.")
    return replace(entry, mark=replace(entry.mark, work=typed.work))
