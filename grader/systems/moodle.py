"""Moodle: its download, its grading worksheet and its zip of feedback files.

A download's entry is `NAME_NUMBER_assignsubmission_KIND`, as a folder or as a prefix to each file.
The name and the number are a participant's, or a team's.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.errors import UserError
from grader.export.filling import check_sheet, is_excused, rounded_score, with_scores
from grader.export.model import Export, ExportRequest, Feedback
from grader.export.people import Recipient, label, on_sheet
from grader.export.sheets import Sheet, number_in, read_sheet
from grader.intake.ids import name_as_id
from grader.intake.model import Person
from grader.intake.person_keys import words_of
from grader.intake.roster import people_in
from grader.intake.tree import Entry
from grader.scoring.model import Grade
from grader.scoring.points import display
from grader.spec.wording import quoted
from grader.systems.download import DownloadContext, DownloadPiece, Owner, uploads_in
from grader.systems.model import CourseSystem, DownloadFormat
from grader.zipping import zipped

_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d*))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_PARTICIPANT = re.compile(r"\D+(\d+)")
_ORDER = (
    "Upload the worksheet first, and the zip of feedback files after it. "
    "In the other order, Moodle takes the worksheet to be out of date and skips its grades."
)


def read_download(entries: Sequence[Entry], context: DownloadContext) -> list[DownloadPiece]:
    matches = [(entry, match) for entry in entries if (match := _ENTRY.fullmatch(entry.name))]
    with_files = {_owner(match) for _, match in matches if match["kind"] == "file"}
    pieces = []
    for entry, match in matches:
        owner = _owner(match)
        # Text typed into the page matters only when it is all there is.
        counts = match["kind"] == "file" or owner not in with_files
        pieces.append(
            DownloadPiece(owner, entry.name, uploads_in(entry, match["file"]) if counts else ())
        )
    return pieces


def _owner(match: re.Match[str]) -> Owner:
    name, number = match["name"], match["number"] or ""
    id = name_as_id(name)
    return Owner((id or number, f"{id}-{number}"), (Person(name=name, system_id=number),))


def export(request: ExportRequest) -> Export:
    sheet = _read_worksheet(request)
    check_sheet(sheet, request)
    team_column = _team_column(sheet, request.grades)
    teams = _teams(sheet, team_column, request.grades)
    locked_column = sheet.table.column("Grade can be changed")
    maximum = sheet.maximum or request.assignment.max_score
    scores = []
    for recipient in on_sheet(request, sheet.students, teams):
        if any(row.text(locked_column).lower() == "no" for row in recipient.rows):
            request.warnings.add("Locked, so left as they are", label(recipient.person))
        elif not is_excused(recipient, sheet, request):
            scores.append((recipient, _capped_score(recipient.grade, maximum, request)))
    # Moodle reads only UTF-8 with commas, whatever a spreadsheet has made of its file since.
    as_read = replace(sheet, table=replace(sheet.table, delimiter=",", encoding="utf-8"))
    in_teams = any(row.text(team_column) for row, _ in sheet.students)
    feedback = _feedback([recipient for recipient, _ in scores], in_teams, request)
    return replace(with_scores(as_read, scores, request), feedback=feedback)


def _read_worksheet(request: ExportRequest) -> Sheet:
    """Moodle translates the headings, but keeps the participant first and the maximum in place."""
    table = read_sheet(request, "the assignment's grading worksheet")
    wanted = request.column or "Grade"
    column = table.column(wanted)
    if column is None:
        raise UserError(
            f"{table.path} has no column named {quoted(wanted)}. Give the assignment's "
            "grading worksheet and, if it is in another language, that heading as --column."
        )
    if table.column("Scale") is not None:
        raise UserError(
            f"{table.path} is graded on a scale. In Moodle, set the grade type to points."
        )
    identifier = table.column("Identifier") or 0
    known = {row.line: person for row, person in people_in(table)}
    students = []
    for row in table.rows:
        if participant := _PARTICIPANT.fullmatch(row.text(identifier)):
            person = known.get(row.line, Person())
            email = person.email or next((cell for cell in row.cells[:column] if "@" in cell), "")
            name = person.name or row.text(identifier + 1)
            number = person.student_id if table.column("ID number") is not None else ""
            students.append((row, Person(name, email, person.username, number, participant[1])))
    most = table.column("Maximum Grade") or column + 1
    maxima = [number_in(row.text(most)) for row, _ in students if most < len(table.header)]
    return Sheet(table, students, column, maxima[0] if maxima else None)


def _as_downloaded(grade: Grade) -> Person | None:
    """The name and the number on the hand-in's folder, if it came from Moodle."""
    receipt = grade.judged.receipt.as_given()
    return receipt.people[0] if receipt.system == "moodle" and receipt.people else None


def _team_column(sheet: Sheet, grades: Sequence[Grade]) -> int | None:
    """Only a team assignment has one. In another language it is known by the teams' names."""
    if sheet.table.column("Grade") is not None:
        return sheet.table.column("Group")
    folders = {_team_key(folder.name) for folder in map(_as_downloaded, grades) if folder}
    folders -= {_team_key(person.name) for _, person in sheet.students}
    for column in range(2, sheet.column):
        if any(_team_key(row.text(column)) in folders for row, _ in sheet.students):
            return column
    return None


def _teams(sheet: Sheet, column: int | None, grades: Sequence[Grade]) -> dict[str, list[Person]]:
    """The members of each team that handed in, by its hand-in's ID."""
    members: dict[str, list[Person]] = {}
    for row, person in sheet.students:
        if row.text(column):
            members.setdefault(_team_key(row.text(column)), []).append(person)
    teams = {}
    for grade in grades:
        folder = _as_downloaded(grade)
        if folder and _team_key(folder.name) in members:
            teams[grade.id] = members[_team_key(folder.name)]
    return teams


def _team_key(name: str) -> str:
    """A folder's name lacks some of the punctuation in the team's."""
    return "".join(words_of(name)) or name


def _capped_score(grade: Grade, maximum: Fraction, request: ExportRequest) -> str:
    score = rounded_score(grade, request)
    if score > maximum:
        request.warnings.add(
            f"Lowered to {display(maximum)}, since Moodle skips a grade above its maximum",
            f"{grade.id} has {display(score)}",
        )
    return display(min(score, maximum))


def _feedback(recipients: Sequence[Recipient], in_teams: bool, request: ExportRequest) -> Feedback:
    from grader.reports.student import both_pages  # a bundle imports this module, and draws no page

    files = {}
    for recipient in recipients:
        # For teams, only the download tells whether this site wants a team's number or a member's.
        addressee = _as_downloaded(recipient.grade) if in_teams else recipient.person
        if addressee is None or not addressee.system_id:
            request.warnings.add(
                "No report in the feedback zip, since without its number from Moodle's download "
                "it could reach another team",
                recipient.grade.id,
            )
            continue
        # Moodle splits this at underscores. Before 4.1 it needs the last one too.
        name = " ".join(re.findall(r"[^\W_]+", addressee.name)) or "Participant"
        path = f"{name}_{addressee.system_id}_assignsubmission_file_/report.html"
        if path not in files:
            files[path] = both_pages(recipient.grade)[0].encode("utf-8", "backslashreplace")
    return Feedback(zipped(files) if files else b"", _ORDER)


SYSTEM = CourseSystem("moodle", DownloadFormat(read_download), export)
