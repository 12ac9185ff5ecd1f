"""One row of the marks file: what it may say, and how a mark is written in it."""

import hashlib
import re
import typing
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from grader.errors import UserError
from grader.scoring.marks import WITH_POINTS, Action, Mark
from grader.scoring.points import display
from grader.spec.model import AssignmentSpec, Part
from grader.spec.times import parse_time
from grader.spec.wording import quoted, suggestion
from grader.tables import as_text, from_text, heading_key, parse_number

# People type the first four. Each has other headings that mean the same.
COLUMNS = {
    "student": ("student", "id", "student id"),
    "part": ("part",),
    "points": ("points", "score"),
    "comment": ("comment", "comments", "reason"),
    "action": ("action",),
    "time": ("time",),
    "stamp": ("stamp",),
}
DECISION_COLUMNS = ("points", "comment", "action", "time")  # all blank in a row with no mark

_ACTIONS: dict[str, Action] = {heading_key(action): action for action in typing.get_args(Action)}
_WITH_TIME = ("extend", "handed in")
_DAY_COUNT = re.compile(r"\d{5}([.,]\d+)?")
_WITHOUT_PART = ("waive late", "waive format", *_WITH_TIME)


class Slot(typing.NamedTuple):
    """Two marks in one slot would contradict each other."""

    student: str  # as `student_key` gives it
    part: str
    action: Action
    reason: str = ""  # of a deduction, since a part can have several


class BadMark(UserError):
    """A mark that cannot stand. The message leaves it to the caller to say where it is."""


@dataclass(frozen=True)
class MarkEntry:
    student: str
    mark: Mark
    stamped: bool = False  # the grader has seen that this student is in the class
    own_cells: dict[str, str] = field(default_factory=dict)  # staff's own columns, by heading

    @property
    def slot(self) -> Slot:
        mark = self.mark
        reason = as_text(mark.comment) if mark.action == "deduct" else ""
        return Slot(student_key(self.student), mark.part, mark.action, reason)


def same_decision(one: MarkEntry | None, other: MarkEntry | None) -> bool:
    """Whether two entries for one slot would be written alike, but for their stamps."""
    if one is None or other is None:
        return one is other
    return _decision(one.mark) == _decision(other.mark)


def _decision(mark: Mark) -> tuple[str, str, float | None]:
    return exactly(mark.points), as_text(mark.comment), mark.time.timestamp() if mark.time else None


def student_key(student: str) -> str:
    return unicodedata.normalize("NFC", student).casefold().strip()


def read_entry(cells: Mapping[str, str], assignment: AssignmentSpec) -> MarkEntry | None:
    """`cells` holds the text under each of COLUMNS. None for a row that is yet to be filled in."""
    if not any(cells[name] for name in DECISION_COLUMNS):
        return None
    if not cells["student"]:
        raise BadMark("the student is blank. Give the ID, as grades.csv has it.")
    part = _part(cells["part"], assignment)
    action = _action(cells, part)
    part_id = part.id if part else ""
    seal, _, work = cells["stamp"].lower().partition("-")
    stamped = seal == _seal(cells["student"], part_id)
    mark = Mark(
        action,
        part_id,
        points=_points(cells["points"], action, part, assignment),
        comment=cells["comment"].replace("\r\n", "\n"),
        time=_time(cells["time"], action, assignment),
        work=work if stamped else "",
    )
    if action in ("override", "deduct") and not mark.comment:
        what = "an override" if action == "override" else "a deduction"
        raise BadMark(f"{what} needs a reason. Write it as the comment, which the student sees.")
    return MarkEntry(cells["student"], mark, stamped)


def is_allowed(entry: MarkEntry, assignment: AssignmentSpec) -> bool:
    """Whether a mark that was given under an earlier spec could be given under this one."""
    cells = cells_of(entry.student, entry.mark)
    try:
        again = read_entry({name: from_text(cell) for name, cell in cells.items()}, assignment)
    except BadMark:
        return False
    return again is not None and again.slot == entry.slot


def cells_of(student: str, mark: Mark, decimal_mark: str = ".") -> dict[str, str]:
    points = exactly(mark.points).replace(".", decimal_mark)
    return {
        "student": as_text(student),
        "part": as_text(mark.part),
        "points": points if mark.action in WITH_POINTS else "",
        "comment": as_text(mark.comment),
        "action": "" if mark.action in ("mark", "comment") else mark.action,
        # With its T and its offset, a spreadsheet leaves a time as it is.
        "time": mark.time.isoformat(timespec="seconds") if mark.time else "",
        "stamp": f"{_seal(student, mark.part)}-{mark.work}".rstrip("-"),
    }


def exactly(points: Fraction) -> str:
    """Points as they were typed, not rounded for display."""
    return f"{float(points):.10f}".rstrip("0").rstrip(".")


def _seal(student: str, part: str) -> str:
    """Ties a stamp to its row, so that a copy of the row for someone else is checked afresh."""
    named = f"{student_key(student)}/{part}".encode("utf-8", "replace")
    return "s" + hashlib.sha256(named).hexdigest()[:5]  # the letter keeps it from being a number


def _part(text: str, assignment: AssignmentSpec) -> Part | None:
    if not text:
        return None
    parts = assignment.parts
    alike = [part for part in parts if part.id.casefold() == text.casefold()]
    if alike:
        return next((part for part in alike if part.id == text), alike[0])
    ids = [part.id for part in parts]
    advice = suggestion(text, ids, f"Its parts are {', '.join(ids)}.")
    raise BadMark(f"{assignment.name} has no part {quoted(text)}. {advice}")


def _action(cells: Mapping[str, str], part: Part | None) -> Action:
    action: Action | None = _ACTIONS.get(heading_key(cells["action"]))
    if cells["action"] and action is None:
        raise BadMark(
            f"{quoted(cells['action'])} is not an action. "
            f"Leave it blank, or use one of: {', '.join(_ACTIONS.values())}."
        )
    if action is None:
        action = "mark" if cells["points"] else "comment"
    if action == "mark" and part and not part.manual:
        action = "override"
    if part is None and action in ("mark", "override"):
        raise BadMark("points need a part. To take points off the total, use the action `deduct`.")
    if part and action in _WITHOUT_PART:
        raise BadMark(f"{quoted(action)} is about the whole hand-in. Leave the part blank.")
    return action


def _points(text: str, action: Action, part: Part | None, assignment: AssignmentSpec) -> Fraction:
    if action not in WITH_POINTS:
        if text:
            raise BadMark(f"{quoted(action)} takes no points. Leave them blank.")
        return Fraction(0)
    most = part.points if part else sum((each.points for each in assignment.parts), Fraction(0))
    try:
        points = parse_number(text)
    except ValueError:
        cause = f"{quoted(text)} is not a number of points." if text else "the points are blank."
    else:
        if action == "deduct":
            points = abs(points)  # "deduct -2" can mean only one thing
        if 0 <= points <= most:
            return points
        if points in (Fraction(display(most)), Fraction(exactly(most))):
            return most  # as it is shown or saved, rounded up
        cause = f"{text} points is out of range for {part.id if part else assignment.name}."
    raise BadMark(f"{cause} Give a number from 0 to {display(most)}.")


def _time(text: str, action: Action, assignment: AssignmentSpec) -> datetime | None:
    if action not in _WITH_TIME:
        if text:
            raise BadMark("a time needs the action `extend` or `handed in`. Give one of them.")
        return None
    if not text:
        raise BadMark(f"{quoted(action)} needs a time. Give one like 2030-01-31T22:00.")
    if _DAY_COUNT.fullmatch(text):
        raise BadMark(
            f"{quoted(text)} is how a spreadsheet counts days. "
            "Format the column as a date and time, and save it again."
        )
    try:
        return parse_time(text, assignment.policy.timezone, near=assignment.policy.due)
    except ValueError as error:
        raise BadMark(str(error)) from None
