"""`index.html`: the whole class, for staff."""

from collections.abc import Sequence

from grader.intake.model import Person
from grader.reports.rows import Row
from grader.reports.templating import render
from grader.reports.view.class_view import class_view
from grader.spec.model import AssignmentSpec


def class_page(
    assignment: AssignmentSpec,
    rows: Sequence[Row],
    missing: Sequence[Person],
    *,
    has_similar: bool = False,
) -> str:
    """With `has_similar`, the page links to staff/similar.html."""
    view = class_view(assignment, rows, missing, has_similar)
    title = f"{assignment.title}: the class"
    return str(render("class.html", title=title, view=view))
