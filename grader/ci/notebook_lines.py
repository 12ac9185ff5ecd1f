"""Finds a cell's line in a notebook's JSON, which is the text that a CI system numbers."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from grader.source.text import decode

# A JSON string, and the colon that follows it if it is a key.
_STRING = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?')
_LINE_END = re.compile(r"\r\n|\r|\n")


def line_in_file(notebook: Path, cell: int, line: int) -> int:
    """All count from 1. Gives 0 if the line cannot be found."""
    try:
        source = _with_line_numbers(decode(notebook.read_bytes()))["cells"][cell - 1]["source"]
        pieces = source if isinstance(source, list) else [source]
        lines_ended = 0
        for piece in pieces:
            lines_ended += len(_LINE_END.findall(piece["text"]))
            is_last = piece is pieces[-1]
            if lines_ended >= line or (is_last and lines_ended == line - 1):
                return int(piece["line"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        pass
    return 0


def _with_line_numbers(text: str) -> Any:
    """The JSON's data, with `{"text": ..., "line": ...}` in place of each string but the keys."""
    rows = []
    for number, row in enumerate(text.split("\n"), 1):
        rows.append(_STRING.sub(partial(_numbered, number), row))
    return json.loads("\n".join(rows), strict=False)


def _numbered(line: int, match: re.Match[str]) -> str:
    string, colon = match.groups()
    return match[0] if colon else f'{{"text": {string}, "line": {line}}}'
