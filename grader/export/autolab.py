"""Autolab's import: no header, and a cell for each problem. An empty cell changes nothing."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.export.model import Export
from grader.export.warnings import Warnings
from grader.intake.model import Person
from grader.scoring.model import Grade
from grader.scoring.points import display
from grader.spec.model import Assignment
from grader.tables import as_text, format_table


def autolab(
    assignment: Assignment, graded: Sequence[tuple[Person, Grade]], warnings: Warnings
) -> Export:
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
        rows.append([as_text(email), *_cells(grade), ""])  # the last keeps the grade's type
    parts = ", ".join(part.id for part in assignment.parts)
    return Export(
        format_table(rows, newline="\n").encode("utf-8", "replace"),
        len(rows),
        f"Autolab's upload page must list exactly these problems, in this order: {parts}.",
    )


def _cells(grade: Grade) -> Iterator[str]:
    """The parts' scores, scaled and rounded so that they add up to the grade's own."""
    total = sum((graded.score for graded in grade.parts if graded.score), Fraction(0))
    kept = grade.score / total if grade.score else Fraction(0)
    exact = written = Fraction(0)
    for graded in grade.parts:
        if graded.score is None:
            yield "0" if grade.status == "rejected" else ""
            continue
        exact += graded.score * kept
        cell = Fraction(display(exact)) - written
        written += cell
        yield display(cell)
