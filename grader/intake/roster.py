"""The list of a class, as course systems export it, and who on it has handed in nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path

from grader.errors import UserError
from grader.intake.matching import match
from grader.intake.model import Person, Receipt
from grader.tables import Record, Table, read_table

__all__ = ["HEADINGS", "match", "missing", "people_in", "read_roster"]

_COLUMNS = {
    "name": ("Full name", "Name", "Student", "Student name", "Display name"),
    "first": ("First name", "Given name", "First", "Forename"),
    "last": ("Last name", "Surname", "Family name", "Last"),
    "email": ("Email", "Email address", "Student email", "Mail"),
    "username": (
        "Username", "SIS Login ID", "Login ID", "Login", "NetID", "GitHub username", "User",
    ),
    "student_id": (
        "Student ID", "SID", "SIS User ID", "SIS ID", "OrgDefinedId", "ID number", "Student number",
        "Roster identifier",
    ),
    "id": ("Identifier", "ID", "User ID"),
    "role": ("Role",),
}  # fmt: skip
HEADINGS = tuple(heading for headings in _COLUMNS.values() for heading in headings)
_STAFF = {"instructor", "teacher", "ta", "teaching assistant", "reader", "observer", "designer"}
_NOT_STUDENTS = {"points possible", "student, test", "test student"}  # rows in Canvas's gradebook
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


def read_roster(path: Path) -> tuple[Person, ...]:
    table = read_table(path, HEADINGS)
    if table.column(*HEADINGS) is None:
        people = _without_header(table)
    else:
        people = [person for _, person in people_in(table)]
    if not people:
        raise UserError(
            f"{path} lists no students. A roster needs a row of headings with Name, Email, "
            "Username or Student ID, and then one row for each student."
        )
    # A student in two sections is listed twice. Two who have only a name in common are two people.
    distinct = {n if p == Person(name=p.name) else p: p for n, p in enumerate(people)}
    return tuple(distinct.values())


def missing(roster: Sequence[Person], receipts: Iterable[Receipt]) -> tuple[Person, ...]:
    """Those to whom no hand-in can be matched with certainty."""
    matches = zip(roster, match(roster, receipts), strict=True)
    return tuple(person for person, own in matches if not own)


def people_in(table: Table) -> list[tuple[Record, Person]]:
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
        if (
            any(map(str.isalnum, "".join(astuple(person))))
            and person.name.lower() not in _NOT_STUDENTS
        ):
            found.append((row, person))
    return found


def _person(cells: dict[str, str], own_ids: bool) -> Person:
    both_names = f"{cells['first']} {cells['last']}".strip()
    name = both_names if cells["first"] and cells["last"] else cells["name"] or both_names
    # Brightspace starts its identifiers with "#", and Moodle writes "Participant 7301".
    student_id, username = (cells[field].removeprefix("#") for field in ("student_id", "username"))
    participant = re.fullmatch(r"\D+\s(\d+)", cells["id"])
    if participant or own_ids or student_id:
        system_id = participant[1] if participant else cells["id"]
    else:
        student_id, system_id = cells["id"], ""
    return Person(" ".join(name.split()), cells["email"], username, student_id, system_id)


def _without_header(table: Table) -> list[Person]:
    """Autolab's roster (semester, email, last name, first name, ...), or any list of emails."""
    people = []
    for cells in (
        *(row.cells for row in table.title),
        table.header,
        *(r.cells for r in table.rows),
    ):
        texts = [cell.strip() for cell in cells]
        if email := next(filter(_EMAIL.fullmatch, texts), None):
            autolab = texts.index(email) == 1 and len(texts) > 3
            people.append(Person(f"{texts[3]} {texts[2]}".strip() if autolab else "", email))
    return people
