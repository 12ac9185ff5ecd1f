"""Changes rows of the marks file, and keeps its layout and staff's own columns."""

import bisect
from collections.abc import Mapping

from grader.marks.row import DECISION_COLUMNS, MarkEntry, cells_of, student_key
from grader.tables import Table, format_table, from_text

_Row = list[str]


class Rewrite:
    def __init__(self, table: Table, columns: Mapping[str, int | None]) -> None:
        """`columns` says where each of COLUMNS is in the table. Those that it lacks are added."""
        self._table = table
        self._header = list(table.header)
        self._by_line = {row.line: list(row.cells[: len(table.header)]) for row in table.rows}
        self._rows = list(self._by_line.values())
        self._columns = {
            name: self._add_column(name) if column is None else column
            for name, column in columns.items()
        }
        self._blank: dict[tuple[str, str], list[_Row]] = {}  # by student and part
        for row in self._rows:
            self._note_if_blank(row)

    def replace(self, line: int, old: MarkEntry, new: MarkEntry | None) -> None:
        row = self._by_line[line]
        if new:
            self._fill(row, new)
        elif old.own_cells:
            # The row stays for the sake of those cells, and takes the mark again after an undo.
            for name in DECISION_COLUMNS:
                row[self._columns[name]] = ""
            row[self._columns["stamp"]] = _removal_stamp(old)
            self._note_if_blank(row)
        else:
            self._rows = [other for other in self._rows if other is not row]

    def add(self, entry: MarkEntry) -> None:
        row = self._take_blank_row(entry)
        if row is None:
            row = [""] * len(self._header)
            self._fill(row, entry)
            # In order, since git cannot merge two markers' rows that both went at the end.
            bisect.insort(self._rows, row, key=self._subject)
        else:
            self._fill(row, entry)
        for heading, cell in entry.own_cells.items():
            known = heading in self._header
            column = self._header.index(heading) if known else self._add_column(heading)
            row[column] = row[column] or cell

    def encoded(self) -> bytes:
        table = self._table
        title = (record.cells for record in table.title)
        text = format_table([*title, self._header, *self._rows], table.delimiter, newline="\n")
        # Excel needs the byte order mark that both of these begin with.
        return text.encode("utf-16" if "16" in table.encoding else "utf-8-sig", "replace")

    def _add_column(self, heading: str) -> int:
        self._header.append(heading)
        for row in self._rows:
            row.append("")
        return len(self._header) - 1

    def _fill(self, row: _Row, entry: MarkEntry) -> None:
        decimal_mark = "," if self._table.delimiter == ";" else "."
        for name, cell in cells_of(entry.student, entry.mark, decimal_mark).items():
            row[self._columns[name]] = cell

    def _take_blank_row(self, entry: MarkEntry) -> _Row | None:
        """The row that such a mark was removed from, or else one that staff laid out for it."""
        rows = self._blank.get((entry.slot.student, entry.slot.part.casefold()), [])
        for stamp in (_removal_stamp(entry), ""):
            for index, row in enumerate(rows):
                if self._text(row, "stamp") == stamp:
                    return rows.pop(index)
        return None

    def _note_if_blank(self, row: _Row) -> None:
        if not any(self._text(row, name) for name in DECISION_COLUMNS):
            self._blank.setdefault(self._subject(row), []).append(row)

    def _subject(self, row: _Row) -> tuple[str, str]:
        return student_key(self._text(row, "student")), self._text(row, "part").casefold()

    def _text(self, row: _Row, name: str) -> str:
        return from_text(row[self._columns[name]].strip())


def _removal_stamp(entry: MarkEntry) -> str:
    return f"removed {entry.mark.action}"
