"""What the page can ask for. Nothing is kept between requests.

The spec, the reports and the marks can all change while the page is open, so each request reads
them afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.gradebook import Gradebook
from grader.judge.answers import model_answer
from grader.language.loader import load_assignment
from grader.reports import wording
from grader.reports.student import both_pages
from grader.review.changes import MarkChange, edits_for
from grader.review.views import View, lost_view, part_view, student_view
from grader.spec.course import Location, load_materials
from grader.spec.wording import quoted


@dataclass(frozen=True)
class Backend:
    location: Location
    out: Path | None = None

    def whole_class(self) -> View:
        book = self._open()
        book.refresh(ids=())  # the marks file may have been edited by hand
        assignment, materials = book.assignment, load_materials(self.location)
        return {
            "title": assignment.title,
            "maxScore": float(assignment.max_score),
            "timezone": assignment.policy.timezone,
            "parts": [
                part_view(part, model_answer(assignment, part, materials) if part.manual else "")
                for part in assignment.parts
            ],
            "students": [_view(book, row.id) for row in book.previous_rows()],
            "lost": _lost(book),
        }

    def sources(self, id: str) -> dict[str, str]:
        sources = self._open().grade(id).judged.findings.sources
        return {
            name: wording.printable("\n".join(wording.source_lines(text)))
            for name, text in sources.items()
        }

    def staff_report(self, id: str) -> str:
        return both_pages(self._open().grade(id))[1]

    def save(self, changes: Sequence[MarkChange]) -> View:
        """Make all of the changes or none, and give the students whom they concern."""
        book = self._open()
        ids = sorted({change.student for change in changes})
        if unknown := set(ids) - {row.id for row in book.previous_rows()}:
            raise UserError(f"No student has the ID {quoted(min(unknown))}. Reload the page.")
        with book.marks_file.edit() as (sheet, edits):
            edits.update(edits_for(changes, sheet, book.assignment))
        warning = ""
        try:
            book.refresh(ids)
        except UserError as error:
            warning = f"The mark is saved, but the reports are not up to date. {error}"
        return {"students": [_view(book, id) for id in ids], "warning": warning}

    def settle_lost(self, restore: bool) -> None:
        """Put back the marks that have gone from the file, or else stop asking about them."""
        marks = self._open().marks_file
        if restore:
            marks.restore_lost()
        else:
            marks.forget_lost()

    def _open(self) -> Gradebook:
        return Gradebook.reopen(self.location, load_assignment(self.location), self.out)


def _lost(book: Gradebook) -> list[View]:
    try:
        return [lost_view(mark) for mark in book.marks_file.lost()]
    except UserError:
        return []  # a read-only folder can still be looked through, and the command has warned


def _view(book: Gradebook, id: str) -> View:
    return student_view(book.grade(id), book.marks.of(id), book.assignment.policy)
