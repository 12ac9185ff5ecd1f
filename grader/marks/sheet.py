"""The marks file as it stood when it was read, and as it would stand after some changes."""

import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import UserError
from grader.marks.row import COLUMNS, BadMark, Entry, Slot, cells_of, read_entry, student_key
from grader.scoring.marks import Mark, StudentMarks
from grader.spec.model import Assignment
from grader.spec.wording import quoted, suggestion
from grader.tables import Record, Table, format_table, heading_key, read_table

_NEEDED = ("student", "part", "points")
_FAULTS_SHOWN = 20


class MarkSheet:
    """Raises UserError, naming every faulty row, unless the whole file makes sense."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        headings = (heading for names in COLUMNS.values() for heading in names)
        self._table = read_table(path, headings) if path.exists() else Table(path)
        self._columns = {name: self._table.column(*names) for name, names in COLUMNS.items()}
        self._check_header()
        self._by_line: dict[int, Entry] = {}
        self._by_student: dict[str, dict[Slot, Entry]] = {}
        faults = {}
        for record in self._table.rows:
            try:
                self._add(record, assignment)
            except BadMark as fault:
                faults[record.line] = str(fault)
        self._refuse(faults)

    def entries(self) -> list[Entry]:
        return [entry for own in self._by_student.values() for entry in own.values()]

    def get(self, slot: Slot) -> Entry | None:
        return self._by_student.get(slot[0], {}).get(slot)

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

    def after(self, changes: Mapping[Slot, Entry | None]) -> bytes:
        """The file with these slots filled or emptied, and all else as people left it."""
        table = self._table
        absent = [name for name, column in self._columns.items() if column is None]
        header = [*table.header, *absent]
        columns = {
            name: header.index(name, len(table.header)) if column is None else column
            for name, column in self._columns.items()
        }
        decimal_mark = "," if table.delimiter == ";" else "."

        def filled(row: list[str], entry: Entry) -> list[str]:
            for name, cell in cells_of(entry.student, entry.mark, decimal_mark).items():
                row[columns[name]] = cell
            return row

        def order(row: Sequence[str]) -> tuple[str, str]:
            return student_key(row[columns["student"]]), row[columns["part"]]

        rows = []
        for record in table.rows:
            row = [*record.cells[: len(table.header)], *[""] * len(absent)]
            old = self._by_line.get(record.line)
            if old is None or old.slot not in changes:
                rows.append(row)
            elif new := changes[old.slot]:
                rows.append(filled(row, new))
        for slot, new in changes.items():
            if new and not self.get(slot):
                # In order, since git cannot merge two markers' rows that both went at the end.
                bisect.insort(rows, filled([""] * len(header), new), key=order)

        title = (record.cells for record in table.title)
        text = format_table([*title, header, *rows], table.delimiter, newline="\n")
        # Excel needs the byte order mark that both of these begin with.
        return text.encode("utf-16" if "16" in table.encoding else "utf-8-sig", "replace")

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

    def _add(self, record: Record, assignment: Assignment) -> None:
        cells = {name: record.text(column) for name, column in self._columns.items()}
        if all(cells[name].casefold() in COLUMNS[name] for name in _NEEDED):
            return  # the header again, where two files were joined
        self._check_commas(record, cells)
        entry = read_entry(cells, assignment)
        if entry is None:
            return
        own = self._by_student.setdefault(student_key(entry.student), {})
        first = own.setdefault(entry.slot, entry)
        if first is not entry and _decision(first.mark) != _decision(entry.mark):
            line = next(line for line, seen in self._by_line.items() if seen is first)
            raise BadMark(
                f"this disagrees with line {line} about {quoted(entry.student)} "
                f"({entry.mark.part or entry.mark.action}). Keep one of the two rows."
            )
        self._by_line[record.line] = entry

    def _check_commas(self, record: Record, cells: Mapping[str, str]) -> None:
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


def _decision(mark: Mark) -> Mark:
    return replace(mark, work="")
