"""Autolab's import: no header, and a cell for each problem. An empty cell changes nothing."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.export.model import Export
from grader.export.warnings import Warnings
from grader.intake.model import Person
from grader.scoring.model import Grade
from grader.scoring.points import display, rounded_to_add_up
from grader.spec.model import Assignment
from grader.tables import as_text, format_table


def autolab(
    assignment: Assignment,
    graded: Sequence[tuple[Person, Grade]],
    fault_problem: bool,
    warnings: Warnings,
) -> Export:
    others = ["grader-fault"] if fault_problem else []
    rows = []
    for person, grade in graded:
        email = person.email or person.username
        if "@" not in email:
            warnings.add("No email is known, so not exported; give the roster as --sheet", grade.id)
            continue
        warnings.about(grade)
        if grade.status == "graded" and grade.deductions:
            warnings.add(
                "A deduction from the total is spread over the parts. "
                "If it is for lateness, see that Autolab does not take it again",
                grade.id,
            )
        if grade.score and grade.score > grade.max_score:
            warnings.add(f"Above the maximum of {display(grade.max_score)}, by a bonus", grade.id)
        kept = [""] * (len(others) + 1)  # the last cell is the grade's type
        rows.append([as_text(email), *_cells(grade), *kept])
    parts = ", ".join([*(part.id for part in assignment.parts), *others])
    return Export(
        format_table(rows, newline="\n").encode("utf-8", "replace"),
        len(rows),
        f"Autolab's upload page must list exactly these problems, in this order: {parts}.",
    )


def _cells(grade: Grade) -> Iterator[str]:
    """The parts' scores, scaled and rounded so that they add up to the grade's own."""
    total = sum((graded.score for graded in grade.parts if graded.score), Fraction(0))
    kept = grade.score / total if grade.score else Fraction(0)
    cells = rounded_to_add_up((graded.score or 0) * kept for graded in grade.parts)
    unscored = "0" if grade.status == "rejected" else ""
    for graded, cell in zip(grade.parts, cells, strict=True):
        yield unscored if graded.score is None else display(cell)
