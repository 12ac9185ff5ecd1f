"""The marks file as it stood when it was read, and as it would stand after some changes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from grader.errors import UserError
from grader.marks.rewrite import Rewrite
from grader.marks.row import (
    COLUMNS,
    BadMark,
    MarkEntry,
    Slot,
    read_entry,
    same_decision,
    student_key,
)
from grader.scoring.marks import StudentMarks
from grader.spec.model import AssignmentSpec
from grader.spec.wording import quoted, suggestion
from grader.tables import SpreadsheetRow, Table, heading_key, read_table

_NEEDED = ("student", "part", "points")
_FAULTS_SHOWN = 20


class MarkSheet:
    """Raises UserError, naming every faulty row, unless the whole file makes sense."""

    def __init__(self, path: Path, assignment: AssignmentSpec) -> None:
        headings = (heading for names in COLUMNS.values() for heading in names)
        self._table = read_table(path, headings) if path.exists() else Table(path)
        self._columns = {name: self._table.column(*names) for name, names in COLUMNS.items()}
        self._check_header()
        self._by_line: dict[int, MarkEntry] = {}
        self._by_student: dict[str, dict[Slot, MarkEntry]] = {}
        faults = {}
        for record in self._table.rows:
            try:
                self._add(record, assignment)
            except BadMark as fault:
                faults[record.line] = str(fault)
        self._refuse(faults)

    def entries(self) -> list[MarkEntry]:
        return [entry for own in self._by_student.values() for entry in own.values()]

    def get(self, slot: Slot) -> MarkEntry | None:
        return self._by_student.get(slot.student, {}).get(slot)

    def of(self, student: str) -> StudentMarks:
        own = self._by_student.get(student_key(student), {})
        return StudentMarks(tuple(own[slot].mark for slot in sorted(own)))

    def check_students(self, known: Iterable[str]) -> None:
        """Every student must be `known`, or have been so when one of their rows was stamped."""
        keys = {student_key(student) for student in known}
        keys |= {student_key(entry.student) for entry in self.entries() if entry.stamped}
        unknown = {
            line: entry.student
            for line, entry in self._by_line.items()
            if student_key(entry.student) not in keys
        }
        faults: dict[int, str] = {}
        for line, student in unknown.items():
            advice = "Use the ID that grades.csv has."
            if len(faults) < _FAULTS_SHOWN:  # a search of the whole class is slow
                advice = suggestion(student, keys, advice)
            faults[line] = (
                f"no student has the ID {quoted(student)}. {advice} "
                "For someone who has not handed in yet, give a --roster."
            )
        self._refuse(faults)

    def after(self, changes: Mapping[Slot, MarkEntry | None]) -> bytes:
        """The file with these slots filled or emptied, and all else as people left it."""
        rows = Rewrite(self._table, self._columns)
        for line, old in self._by_line.items():
            if old.slot in changes:
                rows.replace(line, old, changes[old.slot])
        for slot, new in changes.items():
            if new and not self.get(slot):
                rows.add(new)
        return rows.encoded()

    def _check_header(self) -> None:
        table = self._table
        lacking = [name for name in _NEEDED if self._columns[name] is None]
        if table.header and lacking:
            raise UserError(
                f"{table.path} has no column named {quoted(lacking[0])}. "
                "Start the file with the row: student,part,points,comment"
            )
        headings = [heading_key(heading) for heading in table.header]
        for name in COLUMNS:
            if headings.count(name) > 1:
                raise UserError(f"{table.path} has two columns named {quoted(name)}. Rename one.")

    def _add(self, record: SpreadsheetRow, assignment: AssignmentSpec) -> None:
        cells = {name: record.text(column) for name, column in self._columns.items()}
        if all(cells[name].casefold() in COLUMNS[name] for name in _NEEDED):
            return  # the header again, where two files were joined
        self._check_commas(record, cells)
        entry = read_entry(cells, assignment)
        if entry is None:
            return
        entry = replace(entry, own_cells=self._own_cells(record))
        own = self._by_student.setdefault(student_key(entry.student), {})
        first = own.setdefault(entry.slot, entry)
        if first is not entry and not same_decision(first, entry):
            line = next(line for line, seen in self._by_line.items() if seen is first)
            raise BadMark(
                f"this disagrees with line {line} about {quoted(entry.student)} "
                f"({entry.mark.part or entry.mark.action}). Keep one of the two rows."
            )
        self._by_line[record.line] = entry

    def _own_cells(self, record: SpreadsheetRow) -> dict[str, str]:
        return {
            heading: record.cells[column]
            for column, heading in enumerate(self._table.header)
            if column not in self._columns.values() and record.cells[column].strip()
        }

    def _check_commas(self, record: SpreadsheetRow, cells: Mapping[str, str]) -> None:
        table = self._table
        if any(cell.strip() for cell in record.cells[len(table.header) :]):
            raise BadMark(
                "this row has more cells than the header. "
                f'Put quotes (") around any cell that holds {quoted(table.delimiter)}.'
            )
        split = cells["points"].isdigit() and cells["comment"].isdigit() and not cells["stamp"]
        if split and table.delimiter == ",":
            raise BadMark(
                f"is {cells['points']},{cells['comment']} one number? "
                "Write it with a decimal point, or put a word in the comment."
            )

    def _refuse(self, faults: Mapping[int, str]) -> None:
        if not faults:
            return
        lines = [f"{self._table.path}:{line}: {cause}" for line, cause in faults.items()]
        if len(lines) > _FAULTS_SHOWN:
            lines[_FAULTS_SHOWN:] = [f"... and {len(lines) - _FAULTS_SHOWN} more."]
        raise UserError("\n".join(lines))
