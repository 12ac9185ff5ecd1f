"""CSV as spreadsheets save it: the one reader of marks, rosters and course systems' sheets."""

import codecs
import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.errors import UserError

_DELIMITERS = ",;\t|"
_HEADER_SEARCH = 30  # rows
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})( |$)|={7}$")
_FORMULA = re.compile(r"'*(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r])")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_TO_ASCII = str.maketrans("\u2212\uff0d\uff0e\uff0c", "--.,")  # a minus, and full-width signs
_DECIMAL = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20})([eE][+-]?\d\d?)?")


@dataclass(frozen=True)
class SpreadsheetRow:
    """A row that is not blank, at least as wide as the header."""

    line: int  # where it starts in the file
    cells: tuple[str, ...]  # exactly as saved

    def text(self, column: int | None) -> str:
        """A cell, trimmed and with `as_text` undone. Empty where there is no such column."""
        return "" if column is None else from_text(self.cells[column].strip()).strip()


@dataclass(frozen=True)
class Table:
    path: Path
    header: tuple[str, ...] = ()  # empty for an empty file
    rows: tuple[SpreadsheetRow, ...] = ()
    title: tuple[SpreadsheetRow, ...] = ()  # the rows above the header
    delimiter: str = ","
    encoding: str = "utf-8"

    def column(self, *names: str) -> int | None:
        """Where the first of these names stands, whatever its case, spaces and punctuation."""
        headings = [heading_key(heading) for heading in self.header]
        wanted = (heading_key(name) for name in names)
        return next((headings.index(key) for key in wanted if key in headings), None)


def read_table(path: Path, headings: Iterable[str] = ()) -> Table:
    """The header is the first row with the most of `headings`, or failing that the most cells."""
    text, encoding = _read_text(path)
    delimiters = _DELIMITERS
    if declared := _SEP_LINE.match(text):
        delimiters, text = declared[1], text[declared.end() :]
    known = {heading_key(heading) for heading in headings}
    delimiter, header_line = _find_header(text, delimiters, known)
    records = list(_checked_records(path, text, delimiter))
    header = next((record.cells for record in records if record.line == header_line), ())
    return Table(
        path,
        header,
        rows=tuple(
            SpreadsheetRow(record.line, record.cells + ("",) * (len(header) - len(record.cells)))
            for record in records
            if record.line > header_line
        ),
        title=tuple(record for record in records if record.line < header_line),
        delimiter=delimiter,
        encoding=encoding,
    )


def format_table(rows: Iterable[Sequence[str]], delimiter: str = ",", newline: str = "\r\n") -> str:
    """CSV text. Cells go in as they are, so pass people's words through `as_text` first."""

    def quoted(cell: str) -> str:
        # Any delimiter, since a spreadsheet splits by its own locale's.
        plain = not any(char in cell for char in f'{delimiter},;\t"\r\n')
        return cell if plain else '"' + cell.replace('"', '""') + '"'

    return "".join(delimiter.join(map(quoted, row)) + newline for row in rows)


def as_text(cell: str) -> str:
    """The cell, written so that no spreadsheet takes it for a formula."""
    cell = _CONTROL.sub("\ufffd", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def parse_number(cell: str) -> Fraction:
    """A number with a decimal point or a decimal comma. Raises ValueError for anything else."""
    cell = cell.strip().translate(_TO_ASCII)
    if not _DECIMAL.fullmatch(cell):
        raise ValueError(f"not a number: {cell!r}")
    return Fraction(cell.replace(",", "."))


def heading_key(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))


def _read_text(path: Path) -> tuple[str, str]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if data.startswith(_WORKBOOKS):
        raise UserError(f"{path} is a workbook or an archive. Save the sheet as CSV and use that.")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a"), encoding
    raise UserError(f'{path} is not text in a known encoding. Save it as "CSV UTF-8".')


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return (encoding,)
    if 0 in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return ("utf-8", "cp1252")


def _find_header(text: str, delimiters: str, known: set[str]) -> tuple[str, int]:
    """The delimiter, and the line of the header."""
    candidates = []
    for delimiter in delimiters:
        top: list[SpreadsheetRow] = []
        try:
            for record in itertools.islice(_records(text, delimiter), _HEADER_SEARCH):
                top.append(record)
        except csv.Error:
            pass  # reported later, if this delimiter is the right one
        for record in top:
            keys = {heading_key(cell) for cell in record.cells} - {""}
            named = len(keys & known)
            fit = (named, 0 if named else len(keys), -record.line, len(keys))
            candidates.append((fit, delimiter, record.line))
    _, delimiter, line = max(candidates, key=lambda found: found[0], default=((), delimiters[0], 0))
    return delimiter, line


def _records(text: str, delimiter: str) -> Iterator[SpreadsheetRow]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield SpreadsheetRow(line, tuple(cells))
        line = reader.line_num + 1


def _checked_records(path: Path, text: str, delimiter: str) -> list[SpreadsheetRow]:
    # A quote that is never closed would swallow the rows below it, and this last one too.
    end = "\ufffe"
    records: list[SpreadsheetRow] = []
    try:
        for record in _records(f"{text}\n{end}", delimiter):
            if _CONFLICT.match(record.cells[0]):
                raise UserError(
                    f"{path}:{record.line}: this is a conflict marker, left by a merge. "
                    "Keep the rows that are right, and delete the markers."
                )
            records.append(record)
    except csv.Error as error:
        line = records[-1].line if records else 1
        raise UserError(
            f"{path}:{line}: the row after this one is not CSV ({error}). Check its quotes."
        ) from error
    if records[-1].cells != (end,):
        raise UserError(f'{path}:{records[-1].line}: a quote (") is never closed. Close it.')
    return records[:-1]
