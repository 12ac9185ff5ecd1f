"""A folder with a notebook whose tests are Otter's, OK's or nbgrader's."""

import json
import posixpath
import pprint
import re
from fractions import Fraction
from typing import Any

from grader.errors import UserError
from grader.importing import nbgrader
from grader.importing.draft import Draft, ImportedFolder
from grader.importing.suites import add_suite, ok_cases, test_files
from grader.kinds.suite.examples import UnreadableSuite
from grader.kinds.suite.ok_files import read_ok_test
from grader.source.cells import is_notebook
from grader.source.notebook import DamagedNotebook, read_cells
from grader.source.text import decode

_NOT_DATA = (".ipynb", ".ok", ".zip", ".pdf")


def read(folder: ImportedFolder) -> Draft | None:
    draft = Draft(folder.path.resolve().name, unsure=True)
    names = [name for name in folder.names if is_notebook(name) and "/" not in name]
    for name in names:
        notebook = _load(folder, name)
        if nbgrader.has_grades(notebook):
            nbgrader.add(draft, name, notebook)
        elif tests := notebook["metadata"].get("otter", {}).get("tests"):
            _add_otter_tests(draft, folder, name, tests)
            draft.reference[name] = _without_tests(notebook)
        elif len(names) == 1 and _add_test_files(draft, folder, name):
            draft.reference[name] = folder.read(name)
        else:
            continue
        folder.taken.add(name)
    if not draft.problems:
        return None
    _provide_data(draft, folder)
    return draft


def _load(folder: ImportedFolder, name: str) -> dict[str, Any]:
    data = folder.read(name)
    try:
        read_cells(data)
    except DamagedNotebook as damage:
        raise UserError(f"{folder.path / name} cannot be read as a notebook: {damage}.") from None
    notebook: dict[str, Any] = json.loads(decode(data), strict=False)
    return {"cells": [], **notebook, "metadata": notebook.get("metadata") or {}}


def _add_otter_tests(
    draft: Draft, folder: ImportedFolder, name: str, tests: dict[str, Any]
) -> None:
    for question, test in tests.items():
        if not isinstance(test, dict):
            draft.notes.append(f"{question}, which {name} holds only as compiled code.")
            continue
        try:
            found = read_ok_test(test, is_otter=True)
        except UnreadableSuite as error:
            raise UserError(f"{folder.path / name}, test {question}: {error.cause}") from None
        if not found.cases:
            draft.notes.append(f"{question}, which has no case that can be run.")
            continue
        source = f"OK_FORMAT = True\n\ntest = {pprint.pformat(test, width=100, sort_dicts=False)}\n"
        path = draft.add_test(question, source)
        draft.add_part(
            name, question, Fraction(1) if found.points is None else found.points, suite=path
        )


def _without_tests(notebook: dict[str, Any]) -> bytes:
    """The metadata may hold hidden tests, and this notebook may become the starter."""
    metadata = {key: value for key, value in notebook["metadata"].items() if key != "otter"}
    return json.dumps({**notebook, "metadata": metadata}, indent=1).encode()


def _add_test_files(draft: Draft, folder: ImportedFolder, name: str) -> bool:
    tests = [test for test in test_files(folder, folder.names) if ok_cases(folder, test)]
    stem = posixpath.splitext(name)[0]
    scripts = {path for path in folder.names if "/" not in path and path.endswith(".py")}
    if f"{stem}.py" in scripts or _is_ok_project(folder, name):
        return False
    for test in tests:
        add_suite(draft, folder, test, name, ())
    return bool(tests)


def _is_ok_project(folder: ImportedFolder, name: str) -> bool:
    """Whether an OK configuration asks for other files than this notebook."""
    configs = [path for path in folder.names if path.endswith(".ok") and "/" not in path]
    return any(name not in decode(folder.read(path)) for path in configs)


def _provide_data(draft: Draft, folder: ImportedFolder) -> None:
    """The files that a notebook or a test may name, and the modules beside them."""
    sources = [*draft.reference.values(), *draft.starter.values(), *draft.tests.values()]
    words = set(re.findall(r"[\w.-]+", " ".join(map(decode, sources))))
    for name in folder.names:
        if name in folder.taken or name.endswith(_NOT_DATA) or name.startswith("tests/"):
            continue
        top = name.partition("/")[0]
        if top.removesuffix(".py") in words or not name.endswith(".py"):
            draft.provided[name] = folder.take(name)
