"""Turns nbgrader's test cells into suites, and its solutions into a reference and a starter."""

import json
import re
import textwrap
from fractions import Fraction
from typing import Any

from grader.importing.draft import Draft
from grader.source.notebook import as_python

Cell = dict[str, Any]

_SOLUTION = re.compile(r"^([ \t]*).*BEGIN SOLUTION.*\n(?:.*\n)*?.*END SOLUTION.*", re.MULTILINE)
_HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS.*\n(?:.*\n)*?.*END HIDDEN TESTS.*\n?", re.MULTILINE)
_CODE_STUB = "{0}# YOUR CODE HERE\n{0}raise NotImplementedError()"
_PROSE_STUB = "YOUR ANSWER HERE"

# In Otter's format. A test cell runs among the notebook's own names, since it may rebind them.
_HEAD = "import sys\n\nfrom otter.test_files import test_case\n\nOK_FORMAT = False\n"
_CASE = """

@test_case(name={name!r}, points={points}, hidden={hidden})
def {name}_cell():
    exec({code}, vars(sys.modules[__name__]))
"""


def has_grades(notebook: dict[str, Any]) -> bool:
    return any(_keys(cell).get("grade") for cell in notebook["cells"])


def add(draft: Draft, name: str, notebook: dict[str, Any]) -> None:
    cells = notebook["cells"]
    for index, cell in enumerate(cells):
        keys = _keys(cell)
        if not (keys.get("grade") or keys.get("task")):
            continue
        id, points = str(keys.get("grade_id") or "part"), Fraction(str(keys.get("points") or 0))
        if _is_test(cell):
            draft.add_part(name, id, points, suite=draft.add_test(id, _suite(_source(cell))))
        else:
            draft.add_part(name, id, points, manual=_manual(cell, cells[:index]))
    draft.starter[name] = _with_cells(notebook, [_released(cell) for cell in cells])
    if any(_keys(cell).get("solution") and _is_solved(cell) for cell in cells):
        draft.reference[name] = _with_cells(notebook, [_solved(cell) for cell in cells])
    draft.unsure = False


def _suite(source: str) -> str:
    public = _HIDDEN.sub("", source)
    if public == source:
        return _HEAD + _case("whole", source, points=1, hidden=False)
    shown = _case("public", public, points=0, hidden=False)
    return _HEAD + shown + _case("whole", source, points=1, hidden=True)


def _case(name: str, source: str, *, points: int, hidden: bool) -> str:
    lines = [repr(f"{line}\n") for line in as_python(source).split("\n")]
    code = "\n" + textwrap.indent("\n".join(lines), " " * 8)
    return _CASE.format(name=name, points=points, hidden=hidden, code=code)


def _manual(cell: Cell, earlier: list[Cell]) -> object:
    """A written answer is found by its question. For any other, the marker reads the notebook."""
    if cell["cell_type"] == "markdown" and _keys(cell).get("solution") and earlier:
        lines = [line.strip() for line in _source(earlier[-1]).split("\n")]
        if earlier[-1]["cell_type"] == "markdown" and any(lines):
            return {"answer": "cell", "after": max(lines, key=len)}
    return "file"


def _released(cell: Cell) -> Cell:
    source, is_code = _HIDDEN.sub("", _source(cell)), cell["cell_type"] == "code"
    if _keys(cell).get("solution") and _is_solved(cell):
        stub = _CODE_STUB if is_code else _PROSE_STUB
        source, regions = _SOLUTION.subn(lambda found: stub.format(found[1]), source)
        source = source if regions else stub.format("")
    return _with_source(cell, source)


def _solved(cell: Cell) -> Cell:
    return _with_source(cell, _HIDDEN.sub("", _source(cell)))


def _is_solved(cell: Cell) -> bool:
    return not re.search(r"YOUR (CODE|ANSWER) HERE", _source(cell))


def _is_test(cell: Cell) -> bool:
    keys = _keys(cell)
    return cell["cell_type"] == "code" and not (keys.get("solution") or keys.get("task"))


def _with_source(cell: Cell, source: str) -> Cell:
    cleared: Cell = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
    return {**cell, **cleared, "source": source.splitlines(keepends=True)}


def _with_cells(notebook: dict[str, Any], cells: list[Cell]) -> bytes:
    return json.dumps({**notebook, "cells": cells}, indent=1).encode()


def _keys(cell: Cell) -> dict[str, Any]:
    keys: dict[str, Any] = (cell.get("metadata") or {}).get("nbgrader") or {}
    return keys


def _source(cell: Cell) -> str:
    return "".join(cell.get("source", ""))
