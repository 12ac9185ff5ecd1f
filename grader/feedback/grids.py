"""Tells the inputs that are best seen as tables."""

from typing import Any

from grader.findings import Grid


def as_grid(label: str, value: Any, *, described: bool) -> Grid | None:
    """`described` says that the spec treats it as a grid, whatever its cells hold."""
    if type(value) is not list or not 2 <= len(value) <= 30:
        return None
    if not all(type(row) is list and 2 <= len(row) == len(value[0]) <= 30 for row in value):
        return None
    cells = [cell for row in value for cell in row]
    if described or (len(cells) >= 9 and all(type(cell) is int for cell in cells)):
        return Grid(label, tuple(tuple(map(str, row)) for row in value))
    return None
