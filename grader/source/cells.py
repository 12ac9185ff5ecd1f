"""A notebook as one Python text, in which a comment line heads each cell.

Every later stage works on that text as on any other file's. The headings let whoever has the text
say which cell a line is in, so findings need to store nothing more.
"""

import re
from functools import lru_cache
from typing import NamedTuple

SUFFIX = ".ipynb"
PASSED_OVER = "# passed over: "  # stands before a line that only IPython reads

HEADING = re.compile(r"# %% cell (\d{1,9})(?: \[(markdown|raw)\])?")
# Where Jupyter, Jupytext and VS Code begin a cell in a notebook that they export.
EXPORTED_HEADING = re.compile(r"# (?:In ?\[[ \d*]*\]:|%%(?: .*)?)[ \t]*")


class CellSpan(NamedTuple):
    """A cell within the text."""

    number: int  # from 1, and cells of every kind are counted
    kind: str
    heading: int  # the number of the line above its first
    lines: tuple[str, ...]  # prose is without the `#` that makes it a comment


def is_notebook(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def heading(number: int, kind: str) -> str:
    return f"# %% cell {number}" + ("" if kind == "code" else f" [{kind}]")


def has_cells(text: str) -> bool:
    return text.startswith(("# %% cell 1\n", "# %% cell 1 ["))


@lru_cache(maxsize=16)
def spans(text: str) -> tuple[CellSpan, ...]:
    """Empty for a text that was not made from a notebook."""
    if not has_cells(text):
        return ()
    lines = text.removesuffix("\n").split("\n")
    headings = [(at, HEADING.fullmatch(line)) for at, line in enumerate(lines, 1)]
    starts = [(at, match) for at, match in headings if match]
    ends = [at - 1 for at, _ in starts[1:]] + [len(lines)]
    found = []
    for (at, match), end in zip(starts, ends, strict=False):
        body = lines[at:end]
        if match[2]:
            body = [uncommented(line) for line in body]
        found.append(CellSpan(int(match[1]), match[2] or "code", at, tuple(body)))
    return tuple(found)


def uncommented(line: str) -> str:
    return line.removeprefix("#").removeprefix(" ")


def cell_and_line(text: str, line: int) -> tuple[int, int] | None:
    for span in reversed(spans(text)):
        if span.heading <= line:
            return span.number, max(line - span.heading, 1)
    return None


def line_name(text: str, line: int) -> str:
    """As the student would look for it: "line 40", or in a notebook "cell 7, line 2"."""
    place = cell_and_line(text, line)
    return f"cell {place[0]}, line {place[1]}" if place else f"line {line}"
