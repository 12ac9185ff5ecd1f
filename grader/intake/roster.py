"""The list of a class, as course systems and spreadsheets save it."""

import re
from dataclasses import astuple
from pathlib import Path

from grader.errors import UserError
from grader.intake.duplicates import by_student
from grader.intake.model import Person
from grader.intake.roster_matching import missing
from grader.tables import SpreadsheetRow, Table, heading_key, read_table

__all__ = ["HEADINGS", "listed_in", "missing", "people_in", "read_roster"]

_COLUMNS = {
    "name": ("Full name", "Name", "Student", "Student name", "Display name"),
    "first": ("First name", "Given name", "First", "Forename"),
    "last": ("Last name", "Surname", "Family name", "Last"),
    "email": ("Email", "Email address", "Student email", "Mail"),
    "username": ("Username", "SIS Login ID", "Login ID", "Login", "NetID", "User"),
    "github": (
        "GitHub username", "GitHub", "GitHub name", "GitHub login", "GitHub user", "GitHub handle",
        "GitHub account", "GitLab username", "GitLab", "Git username",
    ),
    "student_id": (
        "Student ID", "SID", "SIS User ID", "SIS ID", "OrgDefinedId", "ID number", "Student number",
    ),
    "id": ("Identifier", "Roster identifier", "ID", "User ID"),
    "role": ("Role",),
}  # fmt: skip
HEADINGS = tuple(heading for headings in _COLUMNS.values() for heading in headings)
_STAFF = {"instructor", "teacher", "ta", "teaching assistant", "reader", "observer", "designer"}
_NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent"}  # rows in Canvas's gradebook
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_FULL_NAME = re.compile(r"\D+[\s,]\D+")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


def read_roster(path: Path) -> tuple[Person, ...]:
    """Each student once, though one who is in two sections is listed twice."""
    return tuple(person for person, _ in by_student([one for _, one in listed_in(path)]))


def listed_in(path: Path) -> list[tuple[SpreadsheetRow, Person]]:
    """Each student's row in a roster."""
    table = read_table(path, HEADINGS)
    listed = _without_header(table) if table.column(*HEADINGS) is None else people_in(table)
    if not listed:
        raise UserError(
            f"{path} lists no students. A roster needs a row of headings with Name, Email, "
            "Username or Student ID, and then one row for each student."
        )
    return listed


def people_in(table: Table) -> list[tuple[SpreadsheetRow, Person]]:
    """Each student's row in a roster or a gradebook that was read with `HEADINGS`."""
    columns = {field: table.column(*headings) for field, headings in _COLUMNS.items()}
    # A bare ID is the school's number, except beside the columns of a course system's own sheet.
    own_ids = table.column("SIS User ID", "SIS Login ID", "Last modified (grade)") is not None or (
        table.column("Student") is not None and table.column("Section") is not None
    )
    found = []
    for row in table.rows:
        cells = {field: row.text(column) for field, column in columns.items()}
        if row.cells[: len(table.header)] == table.header or cells["role"].lower() in _STAFF:
            continue
        for field in ("student_id", "id"):
            if _ROUNDED_NUMBER.fullmatch(cells[field]):
                raise UserError(
                    f"{table.path}:{row.line}: a spreadsheet has rounded the ID {cells[field]}. "
                    "Export the list again, and keep that column as text."
                )
            cells[field] = re.sub(r"(?<=\d)[.,]0\Z", "", cells[field])
        person = _person(cells, own_ids)
        is_blank = not any(map(str.isalnum, "".join(astuple(person))))
        if not is_blank and heading_key(person.name) not in _NOT_STUDENTS:
            found.append((row, person))
    return found


def _person(cells: dict[str, str], own_ids: bool) -> Person:
    both_names = f"{cells['first']} {cells['last']}".strip()
    name = both_names if cells["first"] and cells["last"] else cells["name"] or both_names
    # Brightspace starts its identifiers with "#", and Moodle writes "Participant 7301".
    student_id, username = (cells[field].removeprefix("#") for field in ("student_id", "username"))
    email, id, system_id = cells["email"], cells["id"], ""
    if participant := re.fullmatch(r"\D+\s(\d+)", id):
        system_id = participant[1]
    elif _EMAIL.fullmatch(id):  # GitHub Classroom's identifier is whatever the course chose
        email = email or id
    elif _FULL_NAME.fullmatch(id):
        # Beside it, GitHub Classroom's `name` is whatever the student put on their profile.
        name = id if cells["github"] else name or id
    elif own_ids or student_id:
        system_id = id
    else:
        student_id = id
    github = cells["github"].rstrip("/").rpartition("/")[2].removeprefix("@")  # or a profile's URL
    return Person(" ".join(name.split()), email, username, student_id, system_id, github)


def _without_header(table: Table) -> list[tuple[SpreadsheetRow, Person]]:
    """Autolab's roster (semester, email, last name, first name, ...), or any list of emails."""
    listed = []
    first_line = table.title[-1].line + 1 if table.title else 1
    for row in (*table.title, SpreadsheetRow(first_line, table.header), *table.rows):
        texts = [cell.strip() for cell in row.cells]
        if email := next(filter(_EMAIL.fullmatch, texts), None):
            autolab = texts.index(email) == 1 and len(texts) > 3
            listed.append((row, Person(f"{texts[3]} {texts[2]}".strip() if autolab else "", email)))
    return listed
