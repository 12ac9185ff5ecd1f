"""Keeps an assignment's reports in step with its findings, its policy and staff's marks."""

import contextlib
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from grader.errors import UserError
from grader.intake.ids import name_as_id
from grader.intake.model import Person, Receipt
from grader.intake.roster import missing
from grader.marks.file import MarksFile
from grader.marks.lock import locked
from grader.marks.row import student_key
from grader.marks.sheet import MarkSheet
from grader.records import to_json
from grader.reports.folder import ReportFolder
from grader.reports.ledger import Ledger, Scored
from grader.reports.rows import Row, row_of
from grader.scoring.marks import WITH_POINTS, work_digest
from grader.scoring.model import Grade, Judged
from grader.scoring.points import display
from grader.scoring.policy import another_attempt_counts, deadline
from grader.scoring.score import score
from grader.spec.course import Location
from grader.spec.model import Assignment


class Gradebook:
    """Picklable, so that worker processes can `record` while the main one waits to `finish`."""

    def __init__(
        self,
        location: Location,
        assignment: Assignment,
        out: Path | None = None,
        *,
        due: datetime | None = None,
        roster: Sequence[Person] = (),
    ) -> None:
        self.assignment = assignment
        self.out = out or location.course / "reports" / assignment.name
        self.folder = ReportFolder(self.out)
        self.marks_file = MarksFile(location.course, assignment)
        self.marks: MarkSheet = self.marks_file.read()
        self._staff = self.out / "staff"
        self._due = due
        self._in_this_run: set[str] = set()
        self._earlier_dues: dict[str, datetime | None] = {}
        self.roster = tuple(roster) or Ledger.read(self._staff).roster

    @classmethod
    def reopen(
        cls,
        location: Location,
        assignment: Assignment,
        out: Path | None = None,
        *,
        due: datetime | None = None,
        roster: Sequence[Person] = (),
    ) -> "Gradebook":
        """The class as last graded, under the `due` and `roster` of that time unless given."""
        book = cls(location, assignment, out, due=due, roster=roster)
        if not (rows := book.previous_rows()):
            raise UserError(
                f"No graded class is in {book.out}. Run `grader grade {assignment.name} PATH` "
                "to its end first, or name the folder that it wrote."
            )
        book._check_marks((), rows)
        if due is None:
            book._earlier_dues = {
                id: was.due for id, was in Ledger.read(book._staff).students.items()
            }
        return book

    def deadline(self, id: str) -> datetime | None:
        return deadline(self.assignment.policy, self.marks.of(id), self._due_flag(id))

    def fingerprint(self, id: str) -> str:
        """A digest of all but the findings that decides this student's outputs."""
        return _digest((self._spec_digest, self._due_flag(id), self.marks.of(id)))

    def previous_rows(self) -> list[Row]:
        return self.folder.rows()

    def check_marks(self, ids: Iterable[str]) -> None:
        """Begin a run of `ids`. Marks must be theirs, earlier runs' or the roster's students'."""
        self._in_this_run = set(ids)
        self._check_marks(self._in_this_run, self.previous_rows())

    def record(self, judged: Judged) -> Row:
        """Score one hand-in and write its outputs."""
        if judged.error:
            judged = replace(judged, error=judged.error.rstrip() + self._set_aside(judged))
        return self.folder.save(self._score(judged))

    def finish(self, rows: Sequence[Row]) -> list[Row]:
        """Write the class's outputs, and give its rows: these, and classmates' of earlier runs."""
        with locked(self._staff):
            ledger = Ledger.read(self._staff)
            scored = ledger.students | {row.id: self._scored(row.id) for row in rows}
            self._earlier_dues = {
                id: was.due for id, was in scored.items() if id not in self._in_this_run
            }
            everyone = {row.id: row for row in (*self.previous_rows(), *rows)}
            # Someone may have marked during the run. A slip of theirs can wait for the next one.
            with contextlib.suppress(UserError):
                self.marks = self.marks_file.read()
            self._stamp_marks(everyone)
            outdated = self._outdated(everyone, scored)
            unchanged = not rows and not outdated and ledger.roster == self.roster
            if unchanged and everyone and self.folder.is_finished():
                return list(everyone.values())
            for id in outdated:
                try:
                    everyone[id] = self.folder.save(self.grade(id))
                    scored[id] = self._scored(id)
                except _NeedsRegrade as error:
                    judged = Judged(Receipt(id, everyone[id].people), error=str(error))
                    everyone[id] = row_of(self._score(judged))
                    scored[id] = Scored(due=self._due_flag(id))
            return self._publish(everyone, scored)

    def grade(self, id: str) -> Grade:
        """Stored findings, scored with today's marks and policy."""
        try:
            judged = self.folder.load(id)
        except UserError as error:
            raise _NeedsRegrade(str(error)) from error
        if changed := _changed_parts(self.assignment, judged):
            raise _NeedsRegrade(
                f"The spec's parts have changed since {id} was graded ({', '.join(changed)}). "
                f"Run `grader grade {self.assignment.name} PATH` on the hand-ins again."
            )
        return self._score(judged)

    def grades(self) -> list[Grade]:
        return [self.grade(row.id) for row in self.previous_rows()]

    def cautions(self) -> list[str]:
        """What staff have decided, but is not yet in any score."""
        rows = self.previous_rows()
        graded = {student_key(row.id) for row in rows}
        found = {
            "Marks that do not count, since no hand-in in these reports has the ID": {
                entry.student
                for entry in self.marks.entries()
                if entry.mark.action in WITH_POINTS and student_key(entry.student) not in graded
            },
            "Under the present deadline another attempt counts, so run `grader grade` again": {
                row.id
                for row in rows
                if another_attempt_counts(row.attempts, self.deadline(row.id))
            },
        }
        return [f"{cause}: {'; '.join(sorted(ids))}" for cause, ids in found.items() if ids]

    def refresh(self, ids: Iterable[str] | None = None) -> list[Row]:
        """Rewrite the outputs of `ids` (default: all), of anyone out of date, and of the class."""
        with locked(self._staff):
            self.marks = self.marks_file.read()
            everyone = {row.id: row for row in self.previous_rows()}
            self._check_marks((), list(everyone.values()))
            scored = Ledger.read(self._staff).students
            for id in {*(everyone if ids is None else ids), *self._outdated(everyone, scored)}:
                everyone[id] = self.folder.save(self.grade(id))
                scored[id] = self._scored(id)
            return self._publish(everyone, scored)

    @cached_property
    def _spec_digest(self) -> str:
        return _digest(self.assignment)

    def _due_flag(self, id: str) -> datetime | None:
        return self._earlier_dues.get(id, self._due)

    def _score(self, judged: Judged) -> Grade:
        id = judged.receipt.id
        return score(self.assignment, judged, self.marks.of(id), due=self._due_flag(id))

    def _scored(self, id: str) -> Scored:
        return Scored(self.fingerprint(id), self._due_flag(id))

    def _outdated(self, ids: Iterable[str], scored: Mapping[str, Scored]) -> list[str]:
        return [id for id in ids if scored.get(id) != self._scored(id)]

    def _publish(self, everyone: Mapping[str, Row], scored: dict[str, Scored]) -> list[Row]:
        rows = sorted(everyone.values(), key=lambda row: (row.id.casefold(), row.id))
        self.folder.finish(self.assignment, rows, self._missing(_receipts(rows)))
        Ledger(scored, self.roster).write(self._staff)
        return rows

    def _missing(self, receipts: Iterable[Receipt]) -> tuple[Person, ...]:
        return missing(self.roster, receipts) if self.roster else ()  # matching is slow

    def _set_aside(self, failed: Judged) -> str:
        """Keep the result that a grader error is about to replace, and say where it is."""
        id = failed.receipt.id
        earlier = ReportFolder(self._staff / "earlier")
        for folder in (self.folder, earlier):
            try:
                grade = self._score(folder.load(id))
            except UserError:
                continue
            if grade.score is not None:
                earlier.save(grade)
                return (
                    f" (An earlier run gave {display(grade.score)}. "
                    f"That result is kept in staff/earlier/students/{id}.)"
                )
        return ""

    def _check_marks(self, ids: Iterable[str], rows: Sequence[Row]) -> None:
        graded = {receipt.id: receipt for receipt in _receipts(rows)}
        present = {id: Receipt(id) for id in ids} | graded
        to_come = self._missing(present.values())
        self.marks.check_students([*present, *(id for one in to_come for id in _likely_ids(one))])
        self._stamp_marks(graded)  # now, before a regrade replaces the work that they are about

    def _stamp_marks(self, ids: Iterable[str]) -> None:
        """Note in each row that was typed by hand which work it is about."""
        unstamped = {entry.slot[0] for entry in self.marks.entries() if not entry.mark.work}
        findings = {}
        for id in ids:
            if student_key(id) in unstamped:
                with contextlib.suppress(UserError):
                    if not (judged := self.folder.load(id)).error:
                        findings[student_key(id)] = judged.findings
        if not findings:
            return
        # A file that is read-only, or open in a spreadsheet, is no reason not to grade.
        with contextlib.suppress(UserError):
            with self.marks_file.edit() as (sheet, changes):
                for entry in sheet.entries():
                    if not entry.mark.work and (seen := findings.get(entry.slot[0])):
                        mark = replace(entry.mark, work=work_digest(seen, entry.mark.part))
                        changes[entry.slot] = replace(entry, mark=mark)
            self.marks = self.marks_file.read()


class _NeedsRegrade(UserError):
    """What is stored about a hand-in can no longer be scored."""


def _changed_parts(assignment: Assignment, judged: Judged) -> list[str]:
    if judged.error or judged.receipt.refusal:
        return []
    now = {(part.id, part.manual is not None) for part in assignment.parts}
    then = {(found.id, found.answer is not None) for found in judged.findings.parts}
    return sorted({id for id, _ in now ^ then})


def _receipts(rows: Iterable[Row]) -> list[Receipt]:
    return [Receipt(row.id, row.people) for row in rows]


def _likely_ids(person: Person) -> list[str]:
    """What someone's ID could turn out to be, once they hand in."""
    email = person.email
    return [
        person.username,
        email,
        email.partition("@")[0],
        person.student_id,
        name_as_id(person.name),
    ]


def _digest(value: object) -> str:
    return hashlib.sha256(to_json(value).encode("ascii")).hexdigest()[:20]
