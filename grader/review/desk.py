"""What the page can ask for. Nothing is kept between requests.

The spec, the reports and the marks can all change while the page is open, so each request reads
them afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UserError
from grader.gradebook import Gradebook
from grader.judge.answers import model_answer
from grader.language.loader import load_assignment
from grader.marks.row import Entry, read_entry, slot_of
from grader.reports import wording
from grader.reports.student import both_pages
from grader.review.views import View, mark_view, part_view, student_view
from grader.scoring.marks import Action
from grader.spec.course import Location, load_materials
from grader.spec.model import Assignment
from grader.spec.wording import quoted


@dataclass(frozen=True)
class Typed:
    """A mark's cells, as the page holds them."""

    points: str = ""
    comment: str = ""
    time: str = ""
    work: str = ""


@dataclass(frozen=True)
class Change:
    student: str
    part: str
    action: Action
    was: Typed | None  # what the marker saw there
    now: Typed | None  # None removes the mark


class Conflict(UserError):
    """Someone else has changed a mark since the page showed it."""


@dataclass(frozen=True)
class Desk:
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
        }

    def sources(self, id: str) -> dict[str, str]:
        sources = self._open().grade(id).judged.findings.sources
        return {
            name: wording.printable("\n".join(wording.source_lines(text)))
            for name, text in sources.items()
        }

    def staff_report(self, id: str) -> str:
        return both_pages(self._open().grade(id))[1]

    def save(self, changes: Sequence[Change]) -> View:
        """Make all of the changes or none, and give the students whom they concern."""
        book = self._open()
        ids = sorted({change.student for change in changes})
        if unknown := set(ids) - {row.id for row in book.previous_rows()}:
            raise UserError(f"No student has the ID {quoted(min(unknown))}. Reload the page.")
        with book.marks_file.edit() as (sheet, edits):
            for change in changes:
                new = _entry(change, book.assignment)
                slot = slot_of(change.student, change.part, change.action)
                if not _is_as_seen(sheet.get(slot), change.was):
                    raise Conflict(
                        "Someone else has just changed this mark. Theirs is shown now: "
                        "mark it again to replace it."
                    )
                edits[slot] = new
        warning = ""
        try:
            book.refresh(ids)
        except UserError as error:
            warning = f"The mark is saved, but the reports are not up to date. {error}"
        return {"students": [_view(book, id) for id in ids], "warning": warning}

    def _open(self) -> Gradebook:
        return Gradebook.reopen(self.location, load_assignment(self.location), self.out)


def _view(book: Gradebook, id: str) -> View:
    return student_view(book.grade(id), book.marks.of(id), book.assignment.policy.timezone)


def _entry(change: Change, assignment: Assignment) -> Entry | None:
    """Checked just as a row of the file is, so that the page cannot save what will not load."""
    if change.now is None:
        return None
    cells = {
        "student": change.student,
        "part": change.part,
        "action": change.action,
        "points": change.now.points.strip(),
        "comment": change.now.comment.strip(),
        "time": change.now.time.strip(),
        "stamp": "",
    }
    entry = read_entry(cells, assignment)
    if entry is None or (entry.mark.part, entry.mark.action) != (change.part, change.action):
        raise UserError(f"{quoted(change.part)} has changed in the spec. Reload the page.")
    return replace(entry, mark=replace(entry.mark, work=change.now.work))


def _is_as_seen(entry: Entry | None, seen: Typed | None) -> bool:
    if entry is None or seen is None:
        return entry is None and seen is None
    stored = mark_view(entry.mark)
    return all(stored[cell] == getattr(seen, cell) for cell in ("points", "comment", "time"))
