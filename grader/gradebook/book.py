"""Scores stored findings, and writes each output that is stale.

Two locks keep commands apart. A run of `grade` has one from start to end, and it alone stores
findings. Whoever writes the class's files has the other, so marking can go on during a run.
Students' pages need none: a page that was overwritten no longer fits its stamp.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError
from grader.gradebook import spec_changes
from grader.gradebook.cautions import cautions
from grader.gradebook.identities import identities_of, with_identity
from grader.gradebook.marked_work import likely_ids, stamp_typed_marks
from grader.identity import code_digest
from grader.intake.model import Person, Receipt
from grader.intake.roster import missing
from grader.marks.file import MarksFile
from grader.marks.lock import locked
from grader.marks.sheet import MarkSheet
from grader.plan.model import digest_of
from grader.reports.class_record import ClassRecord, ClassSettings, Origin, Stamp
from grader.reports.folder import Basis, NeedsRegrade, ReportFolder, StoredHandIn
from grader.reports.rows import Flag, Row, row_of
from grader.scoring.model import Grade, Judged
from grader.scoring.points import display
from grader.scoring.policy import deadline, last_day
from grader.scoring.score import score
from grader.spec.course import Location, load_materials
from grader.spec.model import AssignmentSpec


class Saved(NamedTuple):
    """One student's outputs, as they were written."""

    row: Row
    stamp: Stamp


class Gradebook:
    """Picklable, so that worker processes can `record` while the main one waits to `finish`."""

    def __init__(
        self,
        location: Location,
        assignment: AssignmentSpec,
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
        self.settings = self.folder.settings()
        self._given_due = due
        self._given_roster = tuple(roster)
        self._tests = spec_changes.tests_digest(assignment, load_materials(location))
        self._shared_inputs = digest_of(assignment, self._tests, code_digest())
        self._stamps_at_start: Mapping[str, Stamp] = {}

    @classmethod
    def reopen(
        cls,
        location: Location,
        assignment: AssignmentSpec,
        out: Path | None = None,
        *,
        due: datetime | None = None,
        roster: Sequence[Person] = (),
    ) -> "Gradebook":
        """The class as last graded, under the `due` and `roster` of that time unless given."""
        book = cls(location, assignment, out, due=due, roster=roster)
        rows = book.previous_rows()
        if not rows or (book.settings.unfinished and not book.folder.record().rows):
            raise UserError(
                f"No graded class is in {book.out}. Run `grader grade {assignment.name} PATH` "
                "to its end first, or name the folder that it wrote."
            )
        book._check_marks((), rows)
        book.settings = book._with_given_flags(book.settings, rows)
        return book

    @property
    def roster(self) -> tuple[Person, ...]:
        return self._given_roster or self.settings.roster

    def deadline(self, id: str) -> datetime | None:
        """Of a hand-in that this command is about to grade."""
        return deadline(self.assignment.policy, self.marks.of(id), self._given_due)

    def last_day(self, id: str) -> datetime | None:
        """For late work, of a hand-in that this command is about to grade."""
        return last_day(self.assignment.policy, self.marks.of(id), self._given_due)

    def previous_rows(self) -> list[Row]:
        """The class as it stands, with any students whom the class record has lost."""
        return _in_order(self._rows(self.folder.record()).values())

    def grade(self, id: str) -> Grade:
        """Stored findings, scored with today's marks and policy."""
        return self._with_repairs(*self.folder.load_with_checksum(id))[0]

    def grades(self) -> list[Grade]:
        return [self.grade(row.id) for row in self.previous_rows()]

    def cautions(self) -> list[str]:
        """Why the scores, as last written, may not be final."""
        of_class = cautions(self.folder.record(), self.marks, self.assignment.policy)
        return [*of_class, *self.marks_file.cautions()]

    def refresh(self, ids: Iterable[str] | None = None) -> list[Row]:
        """Rewrite the outputs of `ids` (default: all), of anyone out of date, and of the class."""
        with locked(self.folder.staff):
            self.marks = self.marks_file.read()
            record = self.folder.record()
            rows, stamps = self._rows(record), dict(record.stamps)
            self._check_marks((), list(rows.values()))
            self._keep(self._with_given_flags(self.folder.settings(), rows.values()))
            for id in sorted({*(rows if ids is None else ids), *self._stale(rows, stamps)}):
                rows[id], stamps[id] = self._rewrite(id)
            return self._publish(rows, stamps)

    def check_marks(self, ids: Iterable[str]) -> None:
        """Marks must be about `ids`, earlier runs' students or the roster's."""
        self._check_marks(ids, self.previous_rows())

    @contextlib.contextmanager
    def only_run(self) -> Iterator[None]:
        """Wait for any other run of `grade` on this folder, and keep the next one waiting."""
        with locked(self.folder.judged):
            self.marks, self.settings = self.marks_file.read(), self.folder.settings()
            yield

    def begin(
        self, origins: Mapping[str, Origin], cases: str = "", receipts: Iterable[Receipt] = ()
    ) -> None:
        """Start a run on these IDs' hand-ins. `cases` is a digest of the plan's cases."""
        with locked(self.folder.staff):
            earlier = self.folder.settings()
            if earlier.unfinished:
                self.folder.remove_drafts()
            dues = {id: due for id, due in earlier.dues.items() if id not in origins}
            if self._given_due:
                dues |= dict.fromkeys(origins, self._given_due)
            unfinished = tuple(sorted({*earlier.unfinished, *origins}))
            all_origins = {**earlier.origins, **origins}
            identities = identities_of(self.roster, self.folder, receipts)
            self._keep(ClassSettings(self.roster, dues, all_origins, cases, unfinished, identities))
            self._stamps_at_start = self.folder.record().stamps

    def is_current(self, id: str, work: str) -> bool:
        """Whether the outputs were made from this `work` and today's inputs, and are untouched."""
        stamp = self._stamps_at_start.get(id)
        return stamp is not None and stamp.work == work and self._fits(id, stamp)

    def record(self, judged: Judged, work: str = "") -> Saved:
        """Store a hand-in's findings and write its outputs. `work` is as in a `Stamp`."""
        if judged.error:
            judged = replace(judged, error=judged.error.rstrip() + self._set_aside(judged))
        stored = StoredHandIn.of(judged, Basis(self._tests, self.settings.cases, work))
        id, checksum = judged.receipt.id, self.folder.store(stored)
        if self.folder.repairs.checksum(id) and not self.folder.repairs.load(id, checksum):
            self.folder.repairs.discard(id)  # a mended copy of earlier work would mislead
        return self._write_pages(stored, checksum)

    def finish(self, ids: Iterable[str], saved: Iterable[Saved]) -> list[Row]:
        """End the run on `ids`. Gives the whole class, with the classmates of earlier runs."""
        with locked(self.folder.staff):
            record = self.folder.record()
            fresh = {each.row.id: each for each in saved}
            rows = self._rows(record, [each.row for each in fresh.values()])
            stamps = record.stamps | {id: each.stamp for id, each in fresh.items()}
            # Someone may have marked during the run. A slip of theirs can wait for the next one.
            with contextlib.suppress(UserError):
                self.marks = self.marks_file.read()
            self.marks = stamp_typed_marks(self.marks_file, self.marks, self.folder, rows)
            settings = self.folder.settings()
            unfinished = tuple(sorted(set(settings.unfinished) - set(ids)))
            self.settings = replace(settings, unfinished=unfinished)
            for id in self._stale(rows, stamps):
                try:
                    rows[id], stamps[id] = self._rewrite(id)
                except NeedsRegrade as error:
                    rows[id] = self._error_row(Receipt(id, rows[id].own_people), error)
                    stamps.pop(id, None)
            everyone = self._publish(rows, stamps)
            self._keep(self.settings)  # last, since until now the run has not ended
            return everyone

    def _with_given_flags(self, settings: ClassSettings, rows: Iterable[Row]) -> ClassSettings:
        if self._given_due:
            settings = replace(settings, dues={row.id: self._given_due for row in rows})
        roster = self._given_roster or settings.roster
        if roster != settings.roster or not settings.identities:
            settings = replace(settings, identities=identities_of(roster, self.folder))
        return replace(settings, roster=roster)

    def _keep(self, settings: ClassSettings) -> None:
        self.settings = settings
        self.folder.keep_settings(settings)

    def _rows(self, record: ClassRecord, newer: Sequence[Row] = ()) -> dict[str, Row]:
        rows = {row.id: row for row in (*record.rows, *newer)}
        for id in self.folder.ids() - rows.keys():
            try:
                rows[id] = row_of(self.grade(id))
            except NeedsRegrade as error:
                rows[id] = self._error_row(Receipt(id), error)
        return rows

    def _error_row(self, receipt: Receipt, error: UserError) -> Row:
        return row_of(self._score(Judged(receipt, error=str(error))))

    def _score(self, judged: Judged) -> Grade:
        id = judged.receipt.id
        judged = with_identity(judged, self.settings.identities)
        return score(self.assignment, judged, self.marks.of(id), due=self.settings.dues.get(id))

    def _rescore(self, stored: StoredHandIn) -> tuple[Grade, bool]:
        """The grade, and whether other tests than today's gave its verdicts."""
        judged, basis = stored.judged, stored.basis
        if changed := spec_changes.changed_parts(self.assignment, judged):
            raise NeedsRegrade(
                f"The spec's parts have changed since {judged.receipt.id} was graded "
                f"({', '.join(changed)}). "
                f"Run `grader grade {self.assignment.name} PATH` on the hand-ins again."
            )
        if not judged.findings.parts:
            return self._score(judged), False
        if basis.tests == self._tests:
            return self._score(judged), basis.cases != self.settings.cases
        updated = spec_changes.under_present_tests(self.assignment, judged)
        if basis.tests:
            return self._score(updated), True
        # The first release stored no basis, so only what the findings show can be compared.
        differs = updated != judged or spec_changes.lacks_a_test(self.assignment, judged)
        return self._score(updated), differs

    def _with_repairs(self, stored: StoredHandIn, checksum: int) -> tuple[Grade, bool]:
        """As `_rescore`. A repair says nothing of tests other than those that proved it."""
        grade, outdated = self._rescore(stored)
        repairs = {each.part: each for each in self.folder.repairs.load(grade.id, checksum)}
        if outdated or not repairs:
            return grade, outdated
        parts = tuple(replace(each, repair=repairs.get(each.part.id)) for each in grade.parts)
        return replace(grade, parts=parts, repairs_shown=self.assignment.repairs), False

    def _rewrite(self, id: str) -> Saved:
        return self._write_pages(*self.folder.load_with_checksum(id))

    def _write_pages(self, stored: StoredHandIn, checksum: int) -> Saved:
        grade, outdated = self._with_repairs(stored, checksum)
        checksums = [checksum, *self.folder.write_pages(grade)]
        row = row_of(grade)
        if outdated:
            row = replace(row, flags=(Flag("outdated", "Grade it again."), *row.flags))
        return Saved(row, Stamp(self._outputs_digest(row.id, checksums), stored.basis.work))

    def _outputs_digest(self, id: str, checksums: Sequence[int | None]) -> str:
        """Of a student's files, and of all that they are made from."""
        settings = self.settings
        inputs = self._shared_inputs, settings.cases, settings.dues.get(id), self.marks.of(id)
        repairs = self.folder.repairs.checksum(id)
        return digest_of(inputs, settings.identities.get(id), checksums, repairs)

    def _fits(self, id: str, stamp: Stamp) -> bool:
        return stamp.outputs == self._outputs_digest(id, self.folder.checksums(id))

    def _stale(self, ids: Iterable[str], stamps: Mapping[str, Stamp]) -> list[str]:
        return [id for id in ids if id not in stamps or not self._fits(id, stamps[id])]

    def _publish(self, rows: Mapping[str, Row], stamps: Mapping[str, Stamp]) -> list[Row]:
        ordered = _in_order(rows.values())
        self.folder.finish(
            self.assignment,
            ordered,
            self._missing(_receipts(ordered)),
            stamps=stamps,
            settings=self.settings,
        )
        return ordered

    def _missing(self, receipts: Iterable[Receipt]) -> tuple[Person, ...]:
        return missing(self.roster, receipts) if self.roster else ()  # matching is slow

    def _set_aside(self, failed: Judged) -> str:
        """Keep the result that a grader error is about to replace, and say where it is."""
        id = failed.receipt.id
        earlier = ReportFolder(self.folder.staff / "earlier")
        for folder in (self.folder, earlier):
            try:
                grade = self._score(folder.load(id).judged)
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
        known = list(present)
        for person in self._missing(present.values()):
            known += likely_ids(person)
        self.marks.check_students(known)
        # Now, before a regrade replaces the work that they are about.
        self.marks = stamp_typed_marks(self.marks_file, self.marks, self.folder, graded)


def _in_order(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.id.casefold(), row.id))


def _receipts(rows: Iterable[Row]) -> list[Receipt]:
    return [Receipt(row.id, row.people) for row in rows]
