"""`grades.csv`: a line for each student. A score that is not known is empty, never 0."""

import csv
import io
from collections.abc import Sequence
from fractions import Fraction

from grader.intake.model import Person
from grader.reports.plain import one_line
from grader.reports.rows import Row
from grader.reports.wording import roster_id
from grader.scoring.points import display
from grader.spec.model import AssignmentSpec
from grader.tables import as_text

_FIRST = ("id", "name", "status", "score", "max_score")
_LAST = ("deducted", "waiting", "late", "handed_in", "would_earn", "reason", "email", "student_id")


def grade_sheet(assignment: AssignmentSpec, rows: Sequence[Row], missing: Sequence[Person]) -> str:
    parts = [part.id for part in assignment.parts]
    maximum = display(assignment.max_score)
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(map(_text, [*_FIRST, *parts, *_LAST]))
    for row in rows:
        writer.writerow(
            [
                *(_text(row.id), _text(row.name), row.status, _points(row.score), maximum),
                *(_points(row.scores.get(part)) for part in parts),
                _points(row.deducted or None),
                _points(row.waiting or None),
                "yes" if row.late else "",
                row.time.isoformat() if row.time else "",
                _points(row.would_earn),
                _text(row.reason),
                *_contacts(row.people),
            ]
        )
    blanks = [""] * (len(parts) + len(_LAST) - 2)
    for person in missing:
        first = (_text(roster_id(person)), _text(person.name), "missing", "", maximum)
        writer.writerow([*first, *blanks, *_contacts([person])])
    return sheet.getvalue()


def _contacts(people: Sequence[Person]) -> tuple[str, str]:
    return (
        _text(" ".join(person.email for person in people if person.email)),
        _text(" ".join(person.student_id for person in people if person.student_id)),
    )


def _text(cell: str) -> str:
    return cell and as_text(one_line(cell))


def _points(points: Fraction | None) -> str:
    return "" if points is None else display(points)
