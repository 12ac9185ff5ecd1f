"""Chooses how to export: by filling in the system's sheet, or by writing one from nothing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import UserError
from grader.export.autolab import autolab
from grader.export.filling import fill_in, score_cell
from grader.export.model import Export, Target
from grader.export.people import addressed, grades_of
from grader.export.sheets import read_sheet
from grader.export.warnings import Warnings
from grader.intake.model import Person
from grader.intake.roster import read_roster
from grader.scoring.model import Grade
from grader.spec.model import Assignment
from grader.spec.wording import quoted
from grader.tables import as_text, format_table

# These know a row or a column only by a number of their own.
_NEEDED_SHEETS = {
    "moodle": "the assignment's grading worksheet",
    "blackboard": "the gradebook, with the assignment's column",
}


def export(
    assignment: Assignment,
    grades: Sequence[Grade],
    target: Target,
    sheet: Path | None = None,
    column: str = "",
    roster: Sequence[Person] = (),
    *,
    fault_problem: bool = False,
) -> Export:
    warnings = Warnings()
    if target == "autolab":
        if sheet:
            people = read_roster(sheet)
            found = zip(people, grades_of(people, grades, target, warnings), strict=True)
            graded = [(person, grade) for person, grade in found if grade]
        else:
            graded = addressed(grades, roster, target, warnings)
        done = autolab(assignment, graded, fault_problem, warnings)
    elif sheet:
        own = read_sheet(sheet, target, assignment, column)
        done = fill_in(own, grades, target, assignment.max_score, warnings)
    elif target in _NEEDED_SHEETS:
        raise UserError(
            f"{target.title()} takes grades only in a sheet of its own. "
            f"Download {_NEEDED_SHEETS[target]}, and give it as --sheet."
        )
    else:
        graded = addressed(grades, roster, target, warnings)
        done = _new_sheet(graded, target, column or assignment.title, warnings)
    if not done.count:
        raise UserError("\n".join(["There is no grade to export.", *warnings.lines()]))
    return replace(done, warnings=warnings.lines())


def _new_sheet(
    graded: Sequence[tuple[Person, Grade]], target: Target, name: str, warnings: Warnings
) -> Export:
    canvas = target == "canvas"
    rows = []
    for person, grade in graded:
        login = person.username or person.email
        if not (login or person.student_id or (canvas and person.system_id)):
            warnings.add("Known only by name, so not exported; give a --sheet", grade.id)
            continue
        who = (person.name, person.system_id) if canvas else ()
        cells = [as_text(cell) for cell in (*who, person.student_id, login)]
        score = score_cell(grade, target, grade.max_score, warnings)
        rows.append([*cells, "", score] if canvas else [*cells, score, "#"])
    header = (
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", as_text(name)]
        if canvas
        else ["OrgDefinedId", "Username", as_text(f"{name} Points Grade"), "End-of-Line Indicator"]
    )
    warnings.add(f"Without --sheet, no student is checked against {target.title()}'s own list")
    return Export(
        format_table([header, *rows]).encode("utf-8", "replace"),
        len(rows),
        f"The assignment must be named {quoted(name)} in {target.title()}. If not, give --column.",
    )
