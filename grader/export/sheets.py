"""Finds, in a course system's own sheet, this assignment's column and its maximum."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from grader.errors import UserError
from grader.export.model import ExportRequest
from grader.intake.model import Person
from grader.intake.roster import HEADINGS
from grader.spec.wording import listed, quoted
from grader.tables import SpreadsheetRow, Table, heading_key, parse_number, read_table


@dataclass(frozen=True)
class Sheet:
    table: Table
    students: list[tuple[SpreadsheetRow, Person]]
    column: int
    maximum: Fraction | None


def read_sheet(request: ExportRequest, which: str) -> Table:
    """`which` says what staff should download."""
    if request.sheet is None:
        raise UserError(
            f"{request.system_title} takes grades only in a sheet of its own. "
            f"Download {which}, and give it as --sheet."
        )
    return read_table(request.sheet, (*HEADINGS, request.column or "Grade"))


def wrong_sheet(request: ExportRequest, lack: str) -> UserError:
    return UserError(
        f"{request.sheet} is not a sheet that {request.system_title} can import: it has no {lack}. "
        f"Download it from {request.system_title} again, and keep all its columns."
    )


def number_in(cell: str) -> Fraction | None:
    try:
        return parse_number(unicodedata.normalize("NFKC", cell))
    except ValueError:
        return None


def grade_column(table: Table, heading: re.Pattern[str], request: ExportRequest) -> int:
    """`heading` is how the system heads an assignment's column. It has a group `name`."""
    headings = {index: text.strip() for index, text in enumerate(table.header)}
    names = dict(headings)
    assignments = []
    for index, text in headings.items():
        if match := heading.fullmatch(text):
            names[index] = match["name"]
            assignments.append(index)
    title = request.assignment.title
    if request.column:
        columns = _named(headings, request.column) or _named(names, request.column)
    else:
        columns = (
            _named(names, title)
            or _named(names, request.assignment.name)
            or [index for index in assignments if _is_short_for(names[index], title)]
        )
    if len(columns) == 1:
        return columns[0]
    if offered := [headings[index] for index in columns or assignments]:
        advice = f"Choose with --column from {listed(offered)}."
    else:
        advice = f"Create the assignment in {request.system_title}, then download the sheet again."
    raise UserError(
        f"{table.path} has {'several columns' if columns else 'no column'} for "
        f"{quoted(request.column or title)}. {advice}"
    )


def _named(names: Mapping[int, str], wanted: str) -> list[int]:
    exact = [index for index, name in names.items() if name == wanted]
    return exact or [i for i, name in names.items() if heading_key(name) == heading_key(wanted)]


def _is_short_for(name: str, title: str) -> bool:
    """As "Lab 3" is for "CS 1, Lab 3: Loops". A name without a number could be any lab."""
    short, long = (" ".join(re.findall(r"[^\W_]+", text.casefold())) for text in (name, title))
    return bool(re.search(r"[^\W\d] ?\d", short)) and f" {short} " in f" {long} "
