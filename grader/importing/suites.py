"""Adds a folder's tests to a draft, with the files that they and the solution need."""

import ast
import posixpath
import re
from collections.abc import Collection, Sequence
from fractions import Fraction

from grader.errors import Fault, Place, SpecError
from grader.importing.draft import Draft, ImportedFolder
from grader.kinds.suite.companions import companions, parse, with_settings
from grader.kinds.suite.doctests import docstring_cases
from grader.kinds.suite.examples import PromptCases, UnreadableSuite, code_in
from grader.kinds.suite.ok_files import read_ok_file
from grader.kinds.suite.reading import DOCTESTS, is_test_file
from grader.source.text import decode
from grader.spec.course import SUPPORT_FILE

_HAS_TESTS = re.compile(rb"def test|suites|test_case\(|class \w*Test")


def test_files(folder: ImportedFolder, names: Collection[str]) -> list[str]:
    scripts = {name: folder.read(name) for name in names if name.endswith(".py")}
    return [
        name
        for name, source in scripts.items()
        if _HAS_TESTS.search(source) and is_test_file(name, source)
    ]


def ok_cases(folder: ImportedFolder, test: str) -> PromptCases | None:
    try:
        return read_ok_file(parse(folder.read(test)))
    except UnreadableSuite as error:
        raise SpecError([Fault(Place(str(folder.path / test), error.line), error.cause)]) from None


def code_of(folder: ImportedFolder, test: str) -> bytes:
    """All that a test file runs. In an OK file, that stands within strings."""
    found = ok_cases(folder, test)
    return code_in(found.cases) if found else folder.read(test)


def add_suite(
    draft: Draft, folder: ImportedFolder, test: str, file: str, others: Collection[str]
) -> None:
    """`others` are the folder's files that may be the test's helpers and data."""
    found = ok_cases(folder, test)
    folder.taken.add(test)
    if found:
        for what, count in found.left_out.items():
            draft.cases_left_out.setdefault(what, {})[test] = count
        if not found.cases:
            return
    wanted = [test] if found else with_settings([test], [test, *others])
    files = {name: folder.take(name) for name in wanted}
    draft.tests |= files | companions(files | {test: code_of(folder, test)}, others, folder.take)
    if SUPPORT_FILE in draft.tests:  # which in a spec's own folder is the grader's
        draft.provided[SUPPORT_FILE] = draft.tests.pop(SUPPORT_FILE)
    stem = posixpath.splitext(posixpath.basename(test))[0]
    name = stem.removeprefix("test_").removesuffix("_test")
    draft.add_part(file, name, found.points if found else None, suite=test)


def add_doctests(
    draft: Draft, folder: ImportedFolder, file: str, source: bytes, wanted: Sequence[str] = ()
) -> list[str]:
    """A part for each function or class that has examples. Returns their names."""
    try:
        cases = docstring_cases(parse(source), wanted)
    except UnreadableSuite as error:
        raise SpecError([Fault(Place(file, error.line), error.cause)]) from None
    others = [name for name in folder.names if name not in folder.taken]
    draft.provided |= companions({file: code_in(cases)}, others, folder.take)
    names = list(dict.fromkeys(case.name.partition(".")[0] for case in cases))
    if "module" in names:  # whose examples are about no one function
        draft.add_part(file, f"{posixpath.splitext(file)[0]}-doctests", suite=DOCTESTS)
        return [getattr(node, "name", "") for node in parse(source).body]
    for name in names:
        draft.add_part(file, name, Fraction(1), suite=DOCTESTS)
    return names


def without_bodies(source: bytes, names: Collection[str]) -> bytes:
    """A starter: these functions, and these classes' methods, keep only their docstrings."""
    functions: list[ast.FunctionDef] = []
    for node in parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names:
            members = node.body if isinstance(node, ast.ClassDef) else [node]
            functions += [member for member in members if isinstance(member, ast.FunctionDef)]
    lines = decode(source).split("\n")
    for function in reversed(functions):
        first = function.body[0]
        if ast.get_docstring(function) is None:
            start = lines[first.lineno - 1].encode()[: first.col_offset].decode()
            lines[first.lineno - 1 : function.end_lineno] = [f"{start}raise NotImplementedError"]
        elif first.lineno > function.lineno:
            blank = " " * first.col_offset + "raise NotImplementedError"
            lines[first.end_lineno : function.end_lineno] = [blank]
    return "\n".join(lines).encode("utf-8" if source.isascii() else "utf-8-sig")
