"""Parses any text as far as it goes. Unlike grading, comparing can use half a function."""

import ast
from collections.abc import Sequence

from grader.source.model import LostDefinition
from grader.source.parse import parse
from grader.source.python2_syntax import future_imports, respell
from grader.source.tokens import Line, logical_lines

_UNREADABLE_HEADER = "if unreadable:"
# What goes before and after a header, so that it can be parsed alone.
_HEADERS = {
    **dict.fromkeys(("if", "for", "while", "with", "def", "class"), ("", " pass")),
    **dict.fromkeys(("elif", "else"), ("if 1: pass\n", " pass")),
}
_MOST_MENDED_LINES = 2000


def statements_in(text: str) -> list[ast.stmt]:
    """The top-level statements of Python 3 or 2, with the lines that cannot be read left out."""
    parsed = parse(text, 3)
    if parsed.faults:
        text = respell(text, future_imports(text))
        parsed = parse(text, 3)
    if not parsed.faults:
        return parsed.statements
    sound: set[int] = set()
    for node in parsed.statements:
        if not (isinstance(node, ast.ClassDef) and _lost_a_method(node, parsed.lost_definitions)):
            sound.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    broken = [line for line in logical_lines(text) if line.first not in sound]
    mended = parse(_mended(broken[:_MOST_MENDED_LINES]), 3).statements
    kept = [node for node in parsed.statements if node.lineno in sound]
    return sorted(kept + mended, key=lambda node: node.lineno)


def _lost_a_method(node: ast.ClassDef, lost_definitions: Sequence[LostDefinition]) -> bool:
    return any(each.owner == node.name for each in lost_definitions)


def _mended(lines: Sequence[Line]) -> str:
    """The lines at their own numbers, each indented under the nearest header that is less so."""
    written = [""] * (lines[-1].first if lines else 0)
    headers: list[int] = []  # the indentation of each open block's header
    after_if: dict[int, bool] = {}  # by depth: whether an `else` may come next
    for index, line in enumerate(lines):
        while headers and line.indent <= headers[-1]:
            headers.pop()
        depth = len(headers)
        has_body = index + 1 < len(lines) and lines[index + 1].indent > line.indent
        words = line.words
        if words[0] in ("elif", "else") and not after_if.get(depth):
            words = ("if", *words[1:])
        code = _readable(words, has_body)
        after_if[depth], after_if[depth + 1] = code.startswith(("if ", "elif ")), False
        if code.endswith(":"):
            headers.append(line.indent)
        written[line.first - 1] = " " * depth + code
    return "\n".join(written)


def _readable(words: Sequence[str], has_body: bool) -> str:
    """One line that parses. It ends in a colon only if it `has_body`."""
    code = " ".join("''" if "\n" in word else word for word in words)
    if words[0] not in _HEADERS and words[-1] != ":":
        return code if _parses(code) else "pass"
    before, after = _HEADERS.get(words[0], ("", ""))
    if _parses(before + code):  # its body is on the same line
        return code
    header = code.rstrip(" :") + ":"
    if not _parses(before + header + after):
        header = f"def {words[1]}():" if words[0] == "def" and words[1:] else _UNREADABLE_HEADER
    if not _parses(before + header + after):
        header = _UNREADABLE_HEADER
    return header if has_body else f"{header} pass"


def _parses(code: str) -> bool:
    return not parse(code, 3).faults
