"""Drops a notebook's saved outputs and pictures, which are most of its size and never graded."""

import json
import re
from typing import Any

from grader.intake import names

_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)"')
_INLINE_PICTURE = re.compile(r"(data:image/[\w.+-]{1,20};base64,)[A-Za-z0-9+/=]+")
_MOST_VALUES = 5_000_000  # each takes some 70 bytes of memory, however few it takes in the file


def is_notebook(name: str, head: bytes) -> bool:
    """A course system may store any upload under a name such as `handin.zip`."""
    return names.is_notebook(name) or (names.is_archive(name) and _START.match(head) is not None)


def without_outputs(data: bytes) -> bytes | None:
    """None if `data` cannot be read as a notebook. The same bytes if there is nothing to drop."""
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:
        return None
    try:
        notebook = json.loads(data, strict=False)
        changes = [_clear_cell(cell) for cell in _cells(notebook)]
        metadata = notebook.get("metadata")
        if isinstance(metadata, dict):
            changes.append(bool(metadata.pop("widgets", None)))
        return json.dumps(notebook).encode("ascii") if any(changes) else data
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return None


def _cells(notebook: Any) -> list[Any]:
    if "cells" in notebook:
        return list(notebook["cells"])
    cells = []
    for worksheet in notebook["worksheets"]:  # format 3
        cells += worksheet["cells"]
    return cells


def _clear_cell(cell: dict[str, Any]) -> bool:
    """Whether there was anything to drop."""
    changed = bool(cell.pop("attachments", None))
    if cell.get("outputs"):
        cell["outputs"] = []
        changed = True
    if cell.get("cell_type") == "markdown":  # Colab keeps a pasted picture in the text
        text, pictures = _INLINE_PICTURE.subn(r"\1", "".join(cell.get("source", "")))
        if pictures:
            cell["source"] = text
            changed = True
    return changed
