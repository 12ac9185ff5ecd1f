"""Parses a student's file, as much of it as is sound."""

import ast
import warnings
from collections.abc import Callable

from grader.source.model import LostDefinition, Parsed, SyntaxFault
from grader.spec.model import Python

__all__ = ["Parsed", "parse"]

_TAB_SIZES = (8, 4)  # Python 2's, then most editors'
_TOO_DEEP = "this code is nested too deeply for Python to read"


def parse(text: str, python: Python) -> Parsed:
    """Parse text from `decode`. Never fails: what cannot be read becomes a fault."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _parse(text, ast.parse) if python == 3 else _parse_python2(text)


def _parse_python2(text: str) -> Parsed:
    from grader.source.python2_meaning import rewrite
    from grader.source.python2_syntax import future_imports, respell

    futures = future_imports(text)
    parsed = _parse(text, lambda piece: ast.parse(respell(piece, futures)))
    statements = []
    faults, lost_definitions = list(parsed.faults), list(parsed.lost_definitions)
    for node in parsed.statements:
        try:
            statements += rewrite(node, futures)
        except (RecursionError, MemoryError, SyntaxError):
            names = (node.name,) if isinstance(node, ast.FunctionDef | ast.ClassDef) else ()
            line, end_line = node.lineno, node.end_lineno or node.lineno
            faults.append(SyntaxFault(line, _TOO_DEEP, names))
            lost_definitions += [LostDefinition(name, line, line, end_line) for name in names]
    faults.sort(key=lambda fault: fault.line)
    return Parsed(statements, tuple(faults), tuple(lost_definitions))


def _parse(text: str, parser: Callable[[str], ast.Module]) -> Parsed:
    try:
        return Parsed(_read(text, parser))
    except SyntaxError:
        from grader.source.salvage import salvage

        return salvage(text, lambda piece: _read(piece, parser))


def _read(text: str, parser: Callable[[str], ast.Module]) -> list[ast.stmt]:
    """Parse text as it is, or else with its tabs and no-break spaces made plain spaces."""
    try:
        return _run(parser, text)
    except SyntaxError:
        if "\t" not in text and text.isascii():
            raise
    from grader.source.tokens import with_plain_spaces

    errors = []
    for tab_size in _TAB_SIZES:
        try:
            return _run(parser, with_plain_spaces(text, tab_size))
        except SyntaxError as error:
            errors.append(error)
    # The reading that got furthest is the one that the student saw.
    raise max(errors, key=lambda error: error.lineno or 0)


def _run(parser: Callable[[str], ast.Module], text: str) -> list[ast.stmt]:
    try:
        return parser(text).body
    except (RecursionError, MemoryError):
        raise SyntaxError(_TOO_DEEP) from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None
