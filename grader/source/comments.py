"""Finds what a student wrote in words: comments, and strings that stand alone."""

import ast
from collections.abc import Iterable

from grader.source.tokens import CLOSERS, OPENERS

_MOST_BLANK_LINES = 2  # between a comment and the definition that it is about


class Comments:
    """The comments and bare strings between a file's statements."""

    def __init__(self, lines: list[str], statements: Iterable[ast.stmt]) -> None:
        self._lines = lines
        self._strings: dict[int, tuple[int, str]] = {}  # by last line: first line and text
        self._code_ends: set[int | None] = set()
        for node in statements:
            value = node.value if isinstance(node, ast.Expr) else None
            if isinstance(value, ast.Constant) and isinstance(value.value, str):
                self._strings[node.end_lineno or node.lineno] = node.lineno, value.value
            else:
                self._code_ends.add(node.end_lineno)

    def above(self, first_line: int, line: int) -> str:
        """The block above a definition at `line`, whose decorators begin at `first_line`."""
        margin = self._indent(line)
        found = [text for text in self._lines[first_line : line - 1] if _is_comment(text)]
        found = [_uncommented(text) for text in found]
        blanks = 0
        for number in range(first_line - 1, 0, -1):
            text = self._lines[number - 1]
            if number in self._strings:
                first, string = self._strings[number]
                if self._indent(first) <= margin and not (blanks and _tidy(found)):
                    found.insert(0, string)
                break
            if not text.strip():
                blanks += 1
                if blanks > _MOST_BLANK_LINES:
                    break
                continue
            if number in self._code_ends or not _is_comment(text):
                break
            if blanks and (_tidy(found) or self._trails_a_body(number, margin)):
                break
            found.insert(0, _uncommented(text))
            blanks = 0
        return _tidy(found)

    def before(self, line: int) -> str:
        """Every comment and bare string above a line."""
        found: list[tuple[int, str]] = []
        for number, text in enumerate(self._lines[: line - 1], 1):
            if number in self._strings:
                first, string = self._strings[number]
                while found and found[-1][0] >= first:
                    found.pop()
                found.append((number, string))
            elif "#" in text:
                found.append((number, _uncommented(text[text.index("#") :])))
        return _tidy(text for _, text in found)

    def _trails_a_body(self, number: int, margin: int) -> bool:
        """Whether a comment is the end of the indented code above it."""
        if self._indent(number) <= margin:
            return False
        while number > 1 and _is_comment(self._lines[number - 1]):
            number -= 1
        return bool(self._lines[number - 1].strip())

    def _indent(self, number: int) -> int:
        text = self._lines[number - 1].expandtabs()
        return len(text) - len(text.lstrip())


def opening_comment(pieces: Iterable[str]) -> str:
    """The comments and strings before the first statement, given the tokens of a definition."""
    found = []
    in_header = True
    depth = 0
    previous = ""
    for piece in pieces:
        if piece[0] == "#":
            found.append(_uncommented(piece))
            continue
        if piece[0] == "\n":
            in_header = in_header and depth > 0 and previous != ":"
        elif piece[-1] in "\"'" and (not in_header or (previous == ":" and not depth)):
            found.append(piece.lstrip("rRuUbBfF").strip(piece[-1]))
        elif not in_header:
            break
        depth += (piece in OPENERS) - (piece in CLOSERS)
        previous = piece
    return _tidy(found)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _uncommented(line: str) -> str:
    """A comment's words, also from inside a box of `#`."""
    words = line.strip().lstrip("#")
    unboxed = words.rstrip("#")
    return unboxed if unboxed.endswith(" ") else words


def _tidy(texts: Iterable[str]) -> str:
    """The lines that say something: not blank ones, nor banners of punctuation."""
    lines = (line.strip() for text in texts for line in text.split("\n"))
    return "\n".join(line for line in lines if any(map(str.isalnum, line)))
