"""Brightspace: its download, and its grades' CSV.

A download's entry is `NUMBER-NUMBER - NAME - DATE`, as a folder or as a prefix to each file. Some
sites put a username before the name, and some leave out the space before the date's dash.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

from grader.export.filling import ONLY_NAMED, column_name, fill_in, new_sheet, score_cell
from grader.export.model import Export, ExportRequest
from grader.export.people import without_sheet
from grader.export.sheets import Sheet, grade_column, number_in, read_sheet, wrong_sheet
from grader.intake.ids import name_as_id
from grader.intake.model import Person
from grader.intake.roster import people_in
from grader.intake.tree import Entry, MemoryFolder
from grader.systems.download import DownloadContext, DownloadPiece, Owner, uploads_in
from grader.systems.model import CourseSystem, DownloadFormat
from grader.tables import as_text

_UNDIVIDED = r"(?:(?! ?- ).)*"  # text up to the next dividing dash
_ENTRY = re.compile(
    r"(?P<key>(?P<user>\d+)-\d+) - (?P<name>.+?) ?- "
    rf"(?P<date>(?={_UNDIVIDED}\b20\d\d\b{_UNDIVIDED}\d){_UNDIVIDED})(?: ?- (?P<file>.+))?"
)
_DATE = re.compile(
    r"(?:(?P<day_first>\d\d?)\s)?(?P<month>[a-z]{3})[a-z]*\.?,?\s(?:(?P<day>\d\d?),?\s)?"
    r"(?P<year>\d{4}),?\s(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])\.?m\.?)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_GRADE_HEADING = re.compile(
    r"(?P<name>.*) Points Grade(?: <(?:.*MaxPoints:(?P<most>[\d.,]+))?.*>)?", re.IGNORECASE
)
_ROW_END = "End-of-Line Indicator"


def read_download(entries: Sequence[Entry], context: DownloadContext) -> list[DownloadPiece]:
    dated = []
    for entry in entries:
        if match := _ENTRY.fullmatch(entry.name):
            uploads, date = uploads_in(entry, match["file"]), match["date"]
            piece = DownloadPiece(_owner(match), entry.name, uploads, _time(date, context.zone))
            dated.append((piece, date))
    return _with_undated_apart(dated)


def _owner(match: re.Match[str]) -> Owner:
    *before, name = match["name"].split(" - ", 1)
    if before and " " in before[0]:
        before, name = [], match["name"]
    username = "".join(before)
    id = username or name_as_id(name)
    person = Person(name=name, username=username, system_id=match["user"])
    return Owner((id, f"{id}-{match['user']}", f"{id}-{match['key']}"), (person,))


def _time(text: str, zone: tzinfo) -> datetime | None:
    match = _DATE.fullmatch(text.lower())
    if not match:
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    try:
        month = _MONTHS.index(match["month"]) + 1
        day = int(match["day"] or match["day_first"] or 0)
        return datetime(int(match["year"]), month, day, hour, int(match["minute"]), tzinfo=zone)
    except ValueError:
        return None


def _with_undated_apart(dated: Sequence[tuple[DownloadPiece, str]]) -> list[DownloadPiece]:
    """Attempts that cannot be put in order are all kept, each in a folder named for its date."""
    dates: dict[Owner, set[str]] = {}
    for piece, date in dated:
        dates.setdefault(piece.owner, set()).add(date)
    unordered = {p.owner for p, _ in dated if p.time is None and len(dates[p.owner]) > 1}
    return [
        replace(piece, time=None, uploads=(MemoryFolder(date, piece.uploads),), unpacked=True)
        if piece.owner in unordered
        else piece
        for piece, date in dated
    ]


def export(request: ExportRequest) -> Export:
    if request.sheet is None:
        return _new_grades(request)
    table = read_sheet(request, "the grades' export")
    if table.column(_ROW_END) is None:
        raise wrong_sheet(request, f"column `{_ROW_END}`")
    column = grade_column(table, _GRADE_HEADING, request)
    heading = _GRADE_HEADING.fullmatch(table.header[column].strip())
    maximum = number_in(heading["most"] or "") if heading else None
    return fill_in(Sheet(table, people_in(table), column, maximum), request)


def _new_grades(request: ExportRequest) -> Export:
    rows = []
    for recipient in without_sheet(request):
        person, grade = recipient.person, recipient.grade
        ids = (person.student_id, person.username or person.email)
        if any(ids):
            rows.append([*map(as_text, ids), score_cell(grade, grade.max_score, request), "#"])
        else:
            request.warnings.add(ONLY_NAMED, grade.id)
    heading = as_text(f"{column_name(request)} Points Grade")
    return new_sheet(["OrgDefinedId", "Username", heading, _ROW_END], rows, request)


SYSTEM = CourseSystem("brightspace", DownloadFormat(read_download), export)
