"""Fills in one column of a system's own sheet. No cell is ever blanked."""

import io
import re
import zipfile
from collections.abc import Sequence
from fractions import Fraction

from grader.export.model import Export, Target
from grader.export.people import grades_of, label
from grader.export.sheets import Sheet, number_in
from grader.export.warnings import Warnings
from grader.intake.model import Person
from grader.reports.student import both_pages
from grader.scoring.model import Grade
from grader.scoring.points import display
from grader.spec.wording import quoted
from grader.tables import Record, Table, as_text, format_table

_EXCUSED = ("ex", "excused", "exempt")
_STUDENTS_WORDS = ("Student", "Full name", "First name", "Last name", "Group", "Online text")


def fill_in(
    sheet: Sheet, grades: Sequence[Grade], target: Target, maximum: Fraction, warnings: Warnings
) -> Export:
    table = sheet.table
    if sheet.maximum not in (None, maximum):
        warnings.add(
            f"The spec's maximum is {display(maximum)}, but {target.title()}'s is "
            f"{display(sheet.maximum or Fraction(0))}. The scores are not scaled"
        )
    # Moodle reads only UTF-8 with commas, whatever a spreadsheet has made of its file since.
    delimiter = "," if target == "moodle" else table.delimiter
    encoding = "utf-8" if target == "moodle" or table.encoding == "cp1252" else table.encoding

    rows = {row.line: _defused(row, table) for row in table.rows}
    given = []
    found = grades_of([person for _, person in sheet.students], grades, target, warnings)
    for (row, person), grade in zip(sheet.students, found, strict=True):
        if grade is None or _is_closed(row, sheet, person, warnings):
            continue
        cell = score_cell(grade, target, sheet.maximum or maximum, warnings)
        old = row.text(sheet.column)
        if number_in(old) not in (None, Fraction(cell)):
            warnings.add("Replaces another grade", f"{label(person)} from {old} to {cell}")
        rows[row.line][sheet.column] = cell.replace(".", ",") if delimiter == ";" else cell
        given.append((person, grade))
    return Export(
        format_table([table.header, *rows.values()], delimiter).encode(encoding, "replace"),
        len(given),
        f"They are in the column {quoted(table.header[sheet.column])}.",
        feedback=_feedback_zip(given) if target == "moodle" else b"",
    )


def score_cell(grade: Grade, target: Target, maximum: Fraction, warnings: Warnings) -> str:
    assert grade.score is not None, "a grader error is never exported"
    warnings.about(grade)
    score, most = display(grade.score), display(maximum)
    if Fraction(score) <= maximum:
        return score
    whom = f"{grade.id} has {score}"
    if target == "moodle":
        warnings.add(f"Lowered to {most}, since Moodle skips a grade above its maximum", whom)
        return most
    warnings.add(f"Above the maximum of {most}; see that {target.title()} allows a bonus", whom)
    return score


def _is_closed(row: Record, sheet: Sheet, person: Person, warnings: Warnings) -> bool:
    excused = row.text(sheet.column).lower() in _EXCUSED
    locked = row.text(sheet.table.column("Grade can be changed")).lower() == "no"
    if excused or locked:
        warnings.add(f"{'Excused' if excused else 'Locked'}, so left as they are", label(person))
    return excused or locked


def _defused(row: Record, table: Table) -> list[str]:
    """Staff may open the file. Other cells that start with a sign are grades, dates or comments."""
    words = {table.column(heading) for heading in _STUDENTS_WORDS}
    return [
        as_text(cell) if cell.startswith("=") or (index in words and cell[:1] != "'") else cell
        for index, cell in enumerate(row.cells)
    ]


def _feedback_zip(given: Sequence[tuple[Person, Grade]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for person, grade in given:
            # Moodle splits the name at underscores, and goes by the number alone.
            name = " ".join(re.findall(r"[^\W_]+", person.name)) or "Participant"
            archive.writestr(
                f"{name}_{person.system_id}_assignsubmission_file/report.html",
                both_pages(grade)[0].encode("utf-8", "backslashreplace"),
            )
    return content.getvalue()
