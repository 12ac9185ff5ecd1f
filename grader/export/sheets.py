"""Finds, in a course system's own sheet, the students, this assignment's column and its maximum."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.errors import UserError
from grader.export.model import Target
from grader.intake.model import Person
from grader.intake.roster import HEADINGS, people_in
from grader.spec.model import Assignment
from grader.spec.wording import listed, quoted
from grader.tables import Record, Table, heading_key, parse_number, read_table

# How each system heads an assignment's column.
_GRADE_HEADINGS: dict[Target, re.Pattern[str]] = {
    "canvas": re.compile(r"(?P<name>.*) \(\d+\)"),
    "blackboard": re.compile(r"(?P<name>.*?) ?\[[^\[\]\d]*(?P<most>[\d.,]+)?[^\[\]]*\] ?\|\d+"),
    "brightspace": re.compile(
        r"(?P<name>.*) Points Grade(?: <(?:.*MaxPoints:(?P<most>[\d.,]+))?.*>)?"
    ),
}
_PARTICIPANT = re.compile(r"\D+(\d+)")


@dataclass(frozen=True)
class Sheet:
    table: Table
    students: list[tuple[Record, Person]]
    column: int
    maximum: Fraction | None


def read_sheet(path: Path, target: Target, assignment: Assignment, column: str) -> Sheet:
    """`column` is the assignment's name in the system, where staff have had to give it."""
    table = read_table(path, (*HEADINGS, column or "Grade"))
    sheet = (
        _worksheet(table, column)
        if target == "moodle"
        else _gradebook(table, target, assignment, column)
    )
    if not sheet.students:
        raise UserError(
            f"{path} lists no students in {target.title()}'s way. Download the sheet again, "
            "and keep the columns that identify them."
        )
    return sheet


def number_in(cell: str) -> Fraction | None:
    try:
        return parse_number(cell)
    except ValueError:
        return None


def _gradebook(table: Table, target: Target, assignment: Assignment, wanted: str) -> Sheet:
    pattern = _GRADE_HEADINGS[target]
    headings = {index: heading.strip() for index, heading in enumerate(table.header)}
    shaped = {
        index: found for index, text in headings.items() if (found := pattern.fullmatch(text))
    }
    names = {
        index: shaped[index]["name"] if index in shaped else text
        for index, text in headings.items()
    }
    if wanted:
        columns = _named(headings, wanted) or _named(names, wanted)
    else:
        columns = (
            _named(names, assignment.title)
            or _named(names, assignment.name)
            or [index for index in shaped if _is_short_for(names[index], assignment.title)]
        )
    if len(columns) != 1:
        offered = [headings[index] for index in columns or shaped]
        advice = (
            f"Choose with --column from {listed(offered)}."
            if offered
            else f"Create the assignment in {target.title()}, then download the sheet again."
        )
        raise UserError(
            f"{table.path} has {'several columns' if columns else 'no column'} for "
            f"{quoted(wanted or assignment.title)}. {advice}"
        )
    (column,) = columns
    maxima = [row.text(column) for row in table.rows if "points possible" in row.text(0).lower()]
    if column in shaped:
        maxima.append(shaped[column].groupdict().get("most") or "")
    return Sheet(table, people_in(table), column, number_in(maxima[0]) if maxima else None)


def _named(names: Mapping[int, str], wanted: str) -> list[int]:
    exact = [index for index, name in names.items() if name == wanted]
    return exact or [i for i, name in names.items() if heading_key(name) == heading_key(wanted)]


def _is_short_for(name: str, title: str) -> bool:
    """As "Lab 3" is for "CS 1, Lab 3: Loops". A name without a number could be any lab."""
    short, long = (" ".join(re.findall(r"[^\W_]+", text.casefold())) for text in (name, title))
    return bool(re.search(r"[^\W\d] ?\d", short)) and f" {short} " in f" {long} "


def _worksheet(table: Table, wanted: str) -> Sheet:
    """Moodle translates the headings, but keeps the participant first and the maximum in place."""
    column = table.column(wanted or "Grade")
    if column is None:
        raise UserError(
            f"{table.path} has no column named {quoted(wanted or 'Grade')}. Give the assignment's "
            "grading worksheet and, if it is in another language, that heading as --column."
        )
    identifier = table.column("Identifier") or 0
    known = {row.line: person for row, person in people_in(table)}
    students = []
    for row in table.rows:
        if participant := _PARTICIPANT.fullmatch(row.text(identifier)):
            person = known.get(row.line, Person())
            email = person.email or next((cell for cell in row.cells[:column] if "@" in cell), "")
            name = person.name or row.text(identifier + 1)
            students.append((row, Person(name, email, person.username, system_id=participant[1])))
    if table.column("Scale") is not None:
        raise UserError(
            f"{table.path} is graded on a scale. In Moodle, set the grade type to points."
        )
    most = table.column("Maximum Grade") or column + 1
    maxima = [number_in(row.text(most)) for row, _ in students if most < len(table.header)]
    return Sheet(table, students, column, maxima[0] if maxima else None)
