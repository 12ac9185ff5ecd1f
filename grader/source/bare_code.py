"""A definition's code apart from its layout, comments and bare strings."""

import keyword
import re
from collections.abc import Iterator

from grader.source.tokens import CLOSERS, OPENERS, STRING

_PIECE = re.compile(rf"{STRING}|\w+|\n[ \t\xa0]*|#.*|\\\n|\S")
_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_FORMAT_STRING = re.compile(r"""[rR]?[fF][rR]?["']""")
_KEYWORDS = frozenset(keyword.kwlist)


def pieces_of(text: str) -> Iterator[str]:
    return (match[0] for match in _PIECE.finditer(text))


def bare_code(text: str) -> tuple[str, ...]:
    """The pieces without comments and bare strings, and with each line's indentation as a rank."""
    lines: list[tuple[int, list[str]]] = []
    words: list[str] = []
    indent = depth = 0
    for piece in [*_PIECE.findall(text), "\n"]:
        if piece[0] == "\n":
            if depth <= 0:
                if words and not all(word[-1] in "\"'" for word in words):
                    lines.append((indent, words))
                indent, words = len(piece.expandtabs()), []
        elif piece[0] not in "#\\":
            words.append(piece)
            if piece in OPENERS:
                depth += 1
            elif piece in CLOSERS:
                depth -= 1
    if words:  # left by an unclosed bracket
        lines.append((indent, words))
    levels = sorted({indent for indent, _ in lines})
    code = []
    for indent, words in lines:
        code += ["\n" * (levels.index(indent) + 1), *words]
    return tuple(code)


def names_used(code: tuple[str, ...], own_name: str) -> tuple[str, ...]:
    """Every identifier in the code: a superset of the names that it reads."""
    words = set(code)
    if code.count(own_name) == 1:
        words.remove(own_name)
    for word in [word for word in words if word[-1] in "\"'" and _FORMAT_STRING.match(word)]:
        words.update(_IDENTIFIER.findall(word))
    return tuple(sorted(filter(str.isidentifier, words - _KEYWORDS)))
