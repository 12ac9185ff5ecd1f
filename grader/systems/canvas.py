"""Canvas: its bulk download, and its gradebook.

A download's entry is `NAME[_LATE]_USER_ATTACHMENT_FILE`, for the current attempt only.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from grader.export.filling import ONLY_NAMED, column_name, fill_in, new_sheet, score_cell
from grader.export.model import Export, ExportRequest
from grader.export.people import without_sheet
from grader.export.sheets import Sheet, grade_column, number_in, read_sheet, wrong_sheet
from grader.intake.model import Person
from grader.intake.roster import people_in
from grader.intake.tree import Entry, Folder
from grader.systems.download import DownloadContext, DownloadPiece, Owner
from grader.systems.model import CourseSystem, DownloadFormat
from grader.tables import SpreadsheetRow, as_text, heading_key

_UPLOAD = r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+){_UPLOAD}")
_NAME = re.compile(r"[^\sA-Z.@]*")
_NUMBER_START = re.compile(r"(?:_LATE|-late)?_(?=[1-9])")
_AFTER_NAME = re.compile(rf"(?P<late>_LATE|-late)?_(?P<user>[1-9]\d*){_UPLOAD}")
_CLASH_SUFFIX = re.compile(
    r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.tar)?\.[^.]+\Z|\Z)"
)
_DATE = re.compile(r"20\d\d(0[1-9]|1[0-2])[0-3]\d")
_GRADE_HEADING = re.compile(r"(?P<name>.*) \(\d+\)")


@dataclass(frozen=True)
class _NameReading:
    """One way to divide an entry's name. A group's name can end in a number, and a file's start."""

    name: str | None  # None under anonymous grading
    late: bool
    user: str
    attachment: int  # 0 for a text or a link
    file: str


def read_download(entries: Sequence[Entry], context: DownloadContext) -> list[DownloadPiece]:
    """Nothing unless the signs are strong: ordinary names with dates in them can look like this."""
    candidates = [(entry, _readings(entry.name)) for entry in entries]
    candidates = [(entry, readings) for entry, readings in candidates if readings]
    is_paperwork = context.layout.listings.is_paperwork
    if not candidates or 2 * len(candidates) < sum(not is_paperwork(entry) for entry in entries):
        return []
    chosen = _likeliest([readings for _, readings in candidates])
    if _are_dated_attempts(chosen):
        return []
    pieces = [_piece(entry, one) for (entry, _), one in zip(candidates, chosen, strict=True)]
    if len({piece.owner.ids[0] for piece in pieces}) == 1:  # as in essay_2026_10_STUDENT.py
        uploads: dict[Owner, list[Entry]] = {}
        for piece in pieces:
            uploads.setdefault(piece.owner, []).extend(piece.uploads)
        if any(context.layout.is_packed_class(own, who.ids[0]) for who, own in uploads.items()):
            return []
    return pieces


def _readings(text: str) -> list[_NameReading]:
    if match := _ANONYMOUS.fullmatch(text):
        return [_reading(None, match)]
    readings = []
    for start in _NUMBER_START.finditer(text):
        name = text[: start.start()]
        if not _NAME.fullmatch(name):
            break
        if match := _AFTER_NAME.fullmatch(text, len(name)):
            if match["late"]:  # the marker shows where the name ends
                return [_reading(name, match)]
            readings.append(_reading(name, match))
    return readings


def _reading(name: str | None, match: re.Match[str]) -> _NameReading:
    attachment, file = int(match["attachment"] or 0), match["file"] or match["typed"]
    return _NameReading(name, bool(match["late"]), match["user"], attachment, file)


def _likeliest(candidates: Sequence[Sequence[_NameReading]]) -> list[_NameReading]:
    """Canvas numbers attachments as they arrive, so one assignment's lie close together."""
    certain = sorted(own[0].attachment for own in candidates if len(own) == 1 and own[0].attachment)
    if certain:
        usual = certain[len(certain) // 2]
        return [min(own, key=lambda one: _distance(one.attachment, usual)) for own in candidates]
    first_numbers = {(own[0].name, own[0].user) for own in candidates}
    bearers = Counter(name for name, _ in first_numbers)
    commonest = max(bearers.values())
    numbered_groups = commonest > 1 and 2 * commonest > len(first_numbers)
    return [_past_group_number(own, numbered_groups) for own in candidates]


def _distance(attachment: int, usual: int) -> int:
    # `_text.html` is far more often Canvas's own name than the end of a student's.
    return abs(attachment - usual) if attachment else 0


def _past_group_number(readings: Sequence[_NameReading], numbered_groups: bool) -> _NameReading:
    """With no other entry to go by: a group's number is small, and the real ones grow."""
    for reading, following in pairwise(readings):
        shrinks = 100 <= reading.attachment < int(reading.user)
        may_be_group = numbered_groups or len(reading.user) == 3 or shrinks
        grows = not following.attachment or following.attachment > int(following.user)
        if len(reading.user) > 2 and not (may_be_group and grows):
            return reading
    return readings[-1]


def _are_dated_attempts(readings: Sequence[_NameReading]) -> bool:
    """As in `ann_20260302_211507_hw1.py`, where a new day would make a new student."""
    users = {(reading.name, reading.user) for reading in readings}
    has_namesakes = len({name for name, _ in users}) < len(users)
    return has_namesakes and all(_DATE.fullmatch(user) for _, user in users)


def _piece(entry: Entry, reading: _NameReading) -> DownloadPiece:
    name, user = reading.name, reading.user
    if name is None:
        owner = Owner((f"anon-{user}",))
    else:
        owner = Owner((name or user, f"{name}-{user}"), (Person(name=name, system_id=user),))
    given, changes = _CLASH_SUFFIX.subn("", reading.file, count=1)
    return DownloadPiece(
        owner,
        entry.name,
        (replace(entry, name=reading.file),),
        late=reading.late,
        given_name=given if changes else None,
        unpacked=isinstance(entry, Folder),
    )


def export(request: ExportRequest) -> Export:
    if request.sheet is None:
        return _new_gradebook(request)
    table = read_sheet(request, "the gradebook's export")
    for heading in ("ID", "Section"):
        if table.column(heading) is None:
            raise wrong_sheet(request, f"column `{heading}`")
    column = grade_column(table, _GRADE_HEADING, request)
    maxima = [row.text(column) for row in table.rows if _is_points_row(row)]
    maximum = number_in(maxima[0]) if maxima else None
    return fill_in(Sheet(table, people_in(table), column, maximum), request)


def _is_points_row(row: SpreadsheetRow) -> bool:
    return any(heading_key(cell) == "pointspossible" for cell in row.cells)


def _new_gradebook(request: ExportRequest) -> Export:
    listed = Counter(person.name for person in request.roster)
    rows = []
    for recipient in without_sheet(request):
        person, grade = recipient.person, recipient.grade
        ids = (person.system_id, person.student_id, person.username or person.email)
        if not any(ids):
            # Canvas falls back on the exact name. A roster shows that nobody else has it.
            if not person.name or listed[person.name] != 1:
                request.warnings.add(ONLY_NAMED, grade.id)
                continue
            request.warnings.add("Known only by name, which Canvas must spell alike", grade.id)
        who = [as_text(cell) for cell in (person.name, *ids)]
        rows.append([*who, "", score_cell(grade, grade.max_score, request)])
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    return new_sheet([*header, as_text(column_name(request))], rows, request)


# One name in this style proves little: `cs101_2026_4_class.zip` is in it.
SYSTEM = CourseSystem("canvas", DownloadFormat(read_download, distinctive=False), export)
