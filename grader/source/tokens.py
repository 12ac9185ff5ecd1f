"""A tokenizer that accepts anything, and reads Python 2 and 3 alike.

The standard `tokenize` stops at the first error, and which errors it sees depends on the version.
"""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_PREFIX = r"(?:[rRbBuUfF]{1,2})?"
STRING = (
    _PREFIX
    + r'''(?:"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""'''
    + r"""|'''[^'\\]*(?:(?:\\[\s\S]|'(?!''))[^'\\]*)*'''"""
    + r"""|"(?!"")[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*\""""
    + r"""|'(?!'')[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*')"""
)
BLANKS = " \t\xa0\u2007\u202f"  # the last three are no-break spaces
OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")

_TOKEN = re.compile(
    rf"(?P<gap>(?:[{BLANKS}]|\\\n)*)(?:"
    r"(?P<newline>\n|\Z)"
    r"|(?P<comment>#.*)"
    rf"|(?P<string>{STRING})"
    rf"""|(?P<unclosed>{_PREFIX}["'].*)"""
    r"|(?P<number>0[xX]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?(?:[oObB]\d+)?[lLjJ]?)"
    r"|(?P<name>\w+)"
    r"|(?P<operator>(?:\*\*|//|>>|<<|[-+*/%&|^@<>=!:])=|\*\*|//|>>|<<|<>|->|.))"
)
# These words cannot stand inside brackets, so any that are open were never closed.
_STATEMENT_WORDS = frozenset(
    {"def", "class", "return", "while", "import", "try", "except", "elif", "assert", "raise"}
)
_DEFINITION = re.compile(r"\n([ \t]*)(?:def|class) +\w+ *[(:]")
_ENDS_IN_HEADER = re.compile(r"(?:def|class) .*:[ \t]*(?:#.*)?\n\s*[ \t][rRuU]?\Z")
_WORD = re.compile(r"[ \t]*([\w*]*)")


class Token(NamedTuple):
    kind: str  # a group's name in _TOKEN
    text: str
    gap: str = ""  # the blanks and escaped line ends before it


@dataclass(frozen=True)
class Line:
    """A logical line that holds code."""

    first: int
    last: int
    indent: int
    words: tuple[str, ...]  # the text of its tokens, without comments and line ends


def tokenize(text: str, *, damaged: bool = False) -> Iterator[Token]:
    """Tokens that join up to the text again. The last is always a newline, with no text.

    In `damaged` text, a triple quote that seems to have lost its partner ends with its own line.
    """
    position = 0
    while match := _TOKEN.match(text, position):
        kind = match.lastgroup or ""
        start, position = match.span(kind)
        if damaged and kind == "string" and _runs_away(text, start, position):
            kind, position = "unclosed", text.index("\n", start)
        yield Token(kind, text[start:position], match["gap"])
        if start == position:
            return


def _runs_away(text: str, start: int, end: int) -> bool:
    """Whether the quotes that close this string were meant to open another one."""
    quotes, inside = text[end - 3 : end], text[start : end - 3]
    if quotes not in ('"""', "'''") or "\n" not in inside:
        return False
    definition = _DEFINITION.search(inside)
    unpaired = text.count(quotes, start) % 2 == 1
    if not definition and not unpaired:
        return False
    following = _WORD.match(text, end)
    if following and following[1] and not keyword.iskeyword(following[1]):
        return following[1] != "*"
    if _ENDS_IN_HEADER.search(inside[-400:]):
        return True
    if not unpaired:
        return False
    before = text[text.rfind("\n", 0, start) + 1 : start]
    docstring_ends_at_margin = before.isspace() and inside.endswith("\n")
    return inside.rstrip(" ").endswith(("=", "(", "return", "print")) or bool(
        docstring_ends_at_margin and definition and not definition[1]
    )


def logical_lines(text: str) -> list[Line]:
    """The lines of damaged text. A bracket that is never closed does not join lines."""
    tokens = list(tokenize(text, damaged=True))
    partners = bracket_pairs(tokens)
    lines = []
    words: list[str] = []
    number = first = 1
    indent = joined_until = 0
    for index, token in enumerate(tokens):
        if token.kind == "newline":
            if words and index >= joined_until:
                lines.append(Line(first, number + token.gap.count("\n"), indent, tuple(words)))
                words = []
        elif token.kind != "comment":
            if not words:
                first, indent = number, len(token.gap.partition("\\")[0].expandtabs())
            words.append(token.text)
            joined_until = max(joined_until, partners.get(index, 0))
        number += token.gap.count("\n") + token.text.count("\n")
    return lines


def bracket_pairs(tokens: list[Token]) -> dict[int, int]:
    """For each opening bracket that is closed, its index and its partner's."""
    partners = {}
    unclosed: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in OPENERS:
            unclosed.append(index)
        elif token.text in CLOSERS and unclosed:
            partners[unclosed.pop()] = index
        elif token.text in _STATEMENT_WORDS and tokens[index - 1].kind == "newline":
            unclosed.clear()
    return partners


def with_plain_spaces(text: str, tab_size: int) -> str:
    """The text with every tab and no-break space outside strings and comments made spaces."""
    pieces = []
    for token in tokenize(text):
        gap = token.gap if token.gap.isascii() else re.sub(r"[^\t\\\n]", " ", token.gap)
        pieces += [gap.expandtabs(tab_size), token.text]
    return "".join(pieces)
