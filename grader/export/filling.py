"""Puts the grades in a sheet: one column of the system's own, or a new one. No cell is blanked."""

from collections.abc import Sequence
from fractions import Fraction

from grader.export.model import Export, ExportRequest
from grader.export.people import Recipient, label, on_sheet
from grader.export.sheets import Sheet, number_in, wrong_sheet
from grader.scoring.model import Grade
from grader.scoring.points import display
from grader.spec.wording import quoted
from grader.tables import SpreadsheetRow, Table, as_text, format_table

ONLY_NAMED = "Known only by name, so not exported; give a --sheet"

_EXCUSED = ("ex", "excused", "exempt")
_STUDENTS_WORDS = ("Student", "Full name", "First name", "Last name", "Group", "Online text")


def fill_in(sheet: Sheet, request: ExportRequest) -> Export:
    """For a system that needs nothing but the scores."""
    check_sheet(sheet, request)
    maximum = sheet.maximum or request.assignment.max_score
    scores = []
    for recipient in on_sheet(request, sheet.students):
        if not is_excused(recipient, sheet, request):
            scores.append((recipient, score_cell(recipient.grade, maximum, request)))
    return with_scores(sheet, scores, request)


def check_sheet(sheet: Sheet, request: ExportRequest) -> None:
    if not sheet.students:
        raise wrong_sheet(request, "row that identifies a student")
    ours = request.assignment.max_score
    if sheet.maximum is not None and sheet.maximum != ours:
        request.warnings.add(
            f"The spec's maximum is {display(ours)}, but {request.system_title}'s is "
            f"{display(sheet.maximum)}. The scores are not scaled"
        )


def is_excused(recipient: Recipient, sheet: Sheet, request: ExportRequest) -> bool:
    excused = any(row.text(sheet.column).lower() in _EXCUSED for row in recipient.rows)
    if excused:
        request.warnings.add("Excused, so left as they are", label(recipient.person))
    return excused


def score_cell(grade: Grade, maximum: Fraction, request: ExportRequest) -> str:
    score = rounded_score(grade, request)
    if score > maximum:
        request.warnings.add(
            f"Above the maximum of {display(maximum)}; "
            f"see that {request.system_title} allows a bonus",
            f"{grade.id} has {display(score)}",
        )
    return display(score)


def rounded_score(grade: Grade, request: ExportRequest) -> Fraction:
    assert grade.score is not None, "a grader error is never exported"
    request.warnings.about(grade)
    return Fraction(display(grade.score))


def with_scores(
    sheet: Sheet, scores: Sequence[tuple[Recipient, str]], request: ExportRequest
) -> Export:
    """The sheet as it came, with these scores in the assignment's column."""
    table = sheet.table
    word_columns = {table.column(heading) for heading in _STUDENTS_WORDS}
    rows = {row.line: _without_formulas(row, word_columns) for row in table.rows}
    for recipient, score in scores:
        for row in recipient.rows:
            old = row.text(sheet.column)
            if number_in(old) not in (None, Fraction(score)):
                change = f"{label(recipient.person)} from {old} to {score}"
                request.warnings.add("Replaces another grade", change)
            rows[row.line][sheet.column] = _localised(score, table)
    encoding = "utf-8" if table.encoding == "cp1252" else table.encoding
    return Export(
        format_table([table.header, *rows.values()], table.delimiter).encode(encoding, "replace"),
        len(scores),
        f"They are in the column {quoted(table.header[sheet.column])}.",
    )


def new_sheet(header: list[str], rows: list[list[str]], request: ExportRequest) -> Export:
    system = request.system_title
    request.warnings.add(f"Without --sheet, no student is checked against {system}'s own list")
    return Export(
        format_table([header, *rows]).encode("utf-8", "replace"),
        len(rows),
        f"The assignment must be named {quoted(column_name(request))} in {system}. "
        "If not, give --column.",
    )


def column_name(request: ExportRequest) -> str:
    return request.column or request.assignment.title


def _localised(score: str, table: Table) -> str:
    return score.replace(".", ",") if table.delimiter == ";" else score


def _without_formulas(row: SpreadsheetRow, word_columns: set[int | None]) -> list[str]:
    """Staff may open the file. Other cells that start with a sign are grades, dates or comments."""
    cells = []
    for index, cell in enumerate(row.cells):
        is_words = index in word_columns and not cell.startswith("'")
        cells.append(as_text(cell) if is_words or cell.startswith("=") else cell)
    return cells
