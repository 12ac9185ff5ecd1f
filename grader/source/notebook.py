"""Reads a Jupyter notebook's cells, and joins its code cells into one Python text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from grader.source.cells import EXPORTED_HEADING, PASSED_OVER, has_cells, heading, is_notebook
from grader.source.text import decode
from grader.source.tokens import CLOSERS, OPENERS, tokenize

CellKind = Literal["code", "markdown", "raw"]

_KINDS: dict[str, CellKind] = {"code": "code", "markdown": "markdown", "heading": "markdown"}
# These run the rest of their cell as Python. Other cell magics hold another language.
_PYTHON_CELL_MAGICS = frozenset({"time", "timeit", "capture", "prun"})
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
# `%magic`, `!command`, `name = !command`, `?name` and `name?`
_IPYTHON_LINE = re.compile(
    r"([ \t]*)(?:[%!?]|\w[\w, ]*=[ \t]*[%!]|[\w.]+\?\??[ \t]*$|pip3? install )"
)
# `%time f()` and `x = %time f()` run their code.
_TIME_MAGIC = re.compile(r"^([ \t]*(?:\w[\w, ]*=[ \t]*)?)%time[ \t]+(?=\S)")


class DamagedNotebook(ValueError):
    """The message gives the cause, as a clause that can follow the file's name."""


@dataclass(frozen=True)
class Cell:
    kind: CellKind
    source: str  # only "\n" ends a line


@dataclass(frozen=True)
class CellLine:
    """Both count from 1, and cells of every kind are counted."""

    cell: int
    line: int


@dataclass(frozen=True)
class NotebookCode:
    text: str
    places: tuple[CellLine, ...]  # one for each line of the text
    blanked: tuple[CellLine, ...]  # the magics and shell lines

    def place(self, line: int) -> CellLine:
        """Where a line of the text, counted from 1, stands in the notebook."""
        return self.places[line - 1]


def read_cells(data: bytes) -> list[Cell]:
    """The cells of a notebook in format 3 or 4, without their outputs."""
    text = decode(data)
    if not text.strip():
        raise DamagedNotebook("it is empty")
    try:
        notebook = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise DamagedNotebook(_why_not_json(text, error)) from None
    except (RecursionError, ValueError):
        raise DamagedNotebook("its JSON is too deeply nested or too large to read") from None
    return [_cell(stored, number) for number, stored in enumerate(_stored_cells(notebook), 1)]


def code_of(cells: Sequence[Cell]) -> NotebookCode:
    """The code cells in order, line for line, with all that only IPython reads left out."""
    lines: list[str] = []
    places: list[CellLine] = []
    blanked: list[CellLine] = []
    for number, cell in enumerate(cells, 1):
        if cell.kind != "code":
            continue
        written = cell.source.removesuffix("\n").split("\n")
        for index, line in enumerate(_python_lines(written)):
            place = CellLine(number, index + 1)
            lines.append(line)
            places.append(place)
            if line != written[index]:
                blanked.append(place)
    return NotebookCode("".join(f"{line}\n" for line in lines), tuple(places), tuple(blanked))


def text_of(data: bytes) -> str:
    """The notebook as `grader.source.cells` describes it. Such a text is left as it is."""
    if has_cells(text := decode(data)):
        return text
    lines = []
    for number, cell in enumerate(read_cells(data), 1):
        if cell.kind == "code":
            body = as_python(_without_margin(cell.source)).removesuffix("\n").split("\n")
        else:
            body = [f"# {line}".rstrip() for line in cell.source.rstrip().split("\n")]
        lines.append(heading(number, cell.kind))
        # A comment of the student's own must not pass for a heading.
        lines += [f" {line}" if EXPORTED_HEADING.fullmatch(line) else line for line in body]
    return "".join(f"{line}\n" for line in lines)


def source_of(path: str, data: bytes) -> str:
    """The text of one of the author's files, be it a notebook or not."""
    return text_of(data) if is_notebook(path) else decode(data)


def as_python(source: str) -> str:
    """Line for line, with those that only IPython reads made comments."""
    written = source.split("\n")
    lines = _python_lines(written)
    for index, line in enumerate(lines):
        was = written[index].strip()
        if line.strip() != was and line.strip() in ("", "pass"):
            lines[index] = f"{line}  {PASSED_OVER}{was}" if line else PASSED_OVER + was
    return "\n".join(lines)


def _without_margin(source: str) -> str:
    """Jupyter takes the first line's indentation off every line."""
    lines = source.split("\n")
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("#"):
        return source
    margin = first[: len(first) - len(first.lstrip())]
    return "\n".join(line.removeprefix(margin) for line in lines)


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return "it holds an unresolved merge conflict"
    if text.lstrip().startswith("<"):
        return "it is a web page, not a notebook"
    if not text.lstrip().startswith("{"):
        return "it is not in the notebook format, which is JSON"
    if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
        return "it is cut off before its end"
    return f"its JSON is broken at line {error.lineno}"


def _stored_cells(notebook: Any) -> list[Any]:
    match notebook:
        case {"cells": list(cells)}:
            return cells
        case {"worksheets": list(sheets)}:
            return [cell for sheet in sheets for cell in _sheet_cells(sheet)]
    raise DamagedNotebook("it has no list of cells")


def _sheet_cells(sheet: Any) -> list[Any]:
    match sheet:
        case {"cells": list(cells)}:
            return cells
    raise DamagedNotebook("one of its worksheets has no list of cells")


def _cell(stored: Any, number: int) -> Cell:
    if not isinstance(stored, dict) or not isinstance(stored.get("cell_type"), str):
        raise DamagedNotebook(f"cell {number} does not say what kind of cell it is")
    source = stored.get("source", stored.get("input", ""))  # format 3 calls code `input`
    pieces: list[Any] = source if isinstance(source, list) else [source]
    if not all(isinstance(piece, str) for piece in pieces):
        raise DamagedNotebook(f"the source of cell {number} is not text")
    # JSON can spell half of a surrogate pair, which no file can hold.
    text = "".join(pieces).encode("utf-8", "replace").decode("utf-8")
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return Cell(_KINDS.get(stored["cell_type"], "raw"), text)


def _python_lines(written: list[str]) -> list[str]:
    magic = _CELL_MAGIC.match("\n".join(written))
    if magic and magic[1] not in _PYTHON_CELL_MAGICS:
        return [""] * len(written)
    lines = list(written)
    index = 0
    while index < len(lines):
        lines[index] = _TIME_MAGIC.sub(r"\1", lines[index])
        ipython = _IPYTHON_LINE.match(lines[index])
        if not ipython:
            index += _statement_length(lines, index)
            continue
        # An indented one may be all that its block holds.
        lines[index] = f"{ipython[1]}pass" if ipython[1] and _is_in_block(lines, index) else ""
        index += 1
        while index < len(lines) and written[index - 1].endswith("\\"):
            lines[index] = ""
            index += 1
    return lines


def _is_in_block(lines: list[str], index: int) -> bool:
    for earlier in range(index - 1, -1, -1):
        code = lines[earlier].partition("#")[0].rstrip()
        if code:
            return code.endswith(":") or code[0] in " \t"
    return False


def _statement_length(lines: list[str], start: int) -> int:
    """How many lines go together here. Within brackets or a string, `%` and `!` are Python's."""
    if not re.search(r"""[(\[{\\]|'''|\"\"\"""", lines[start]):
        return 1
    length, depth = 1, 0
    for token in tokenize("\n".join(lines[start:])):
        length += token.gap.count("\n")
        if token.kind == "newline" and depth <= 0:
            break
        length += token.text.count("\n")
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
    return length
