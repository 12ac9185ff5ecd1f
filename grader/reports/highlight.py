"""Colours Python source, whether or not it compiles, in one pass of one regular expression."""

import html
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup

from grader.reports.view.files import FileView, Remark
from grader.reports.wording import source_lines
from grader.source.cells import CellSpan, spans

_KEYWORDS = "|".join(keyword.kwlist)

# Runs on escaped text. A string need not be closed, so no match is ever given up halfway and the
# time stays linear.
_TOKEN = re.compile(
    rf"""
    (?=[\#'"]|\b\w)(  # where most places are passed over at once
    \#.*
    | '''(?:[^\\']+|\\[\s\S]?|'(?!''))*(?:''')?
    | \"\"\"(?:[^\\"]+|\\[\s\S]?|"(?!""))*(?:\"\"\")?
    | '(?:[^\\'\n]+|\\[\s\S]?)*'?
    | "(?:[^\\"\n]+|\\[\s\S]?)*"?
    | (?:{_KEYWORDS})\b
    | \d[\w.]*
    | (?:(?<=\bdef\ )|(?<=\bclass\ ))\w+
    )
    """,
    re.VERBOSE,
)


def stretches(file: FileView) -> Iterator[tuple[Markup, Remark | None]]:
    """Each line that has a remark, and the lines between them joined as the items of a list."""
    # A template that looped over every line would take as long as the rest of the page.
    lines, done = highlighted(file.source), 0
    for remark in file.remarks:
        if before := lines[done : remark.line - 1]:
            yield Markup("</li><li>".join(before)), None
        yield Markup(lines[remark.line - 1]), remark
        done = remark.line
    if rest := lines[done:]:
        yield Markup("</li><li>".join(rest)), None


def cells(file: FileView) -> list[tuple[CellSpan, list[tuple[Markup, Remark | None]]]]:
    """Each cell of a notebook, with its lines and their remarks. Empty for any other file."""
    remarks = {remark.line: remark for remark in file.remarks}
    shown = []
    for span in spans(file.source):
        # Coloured apart, so that an unclosed string ends with its cell.
        text = "\n".join(span.lines)
        markup = highlighted(text) if span.kind == "code" else map(html.escape, source_lines(text))
        lines = enumerate(markup, span.heading + 1)
        shown.append((span, [(Markup(code), remarks.get(at)) for at, code in lines]))
    return shown


@lru_cache(maxsize=32)  # a student's page and the staff's show the same files
def highlighted(source: str) -> tuple[str, ...]:
    """The markup of each line."""
    text = html.escape("\n".join(source_lines(source)), quote=False)
    pieces = _TOKEN.split(text)  # every second one is a token
    pieces[1::2] = map(_coloured, pieces[1::2])
    return tuple("".join(pieces).split("\n"))


@lru_cache(maxsize=512)
def _coloured(token: str) -> str:
    opening = f'<span class="{_css_class(token)}">'
    return opening + token.replace("\n", f"</span>\n{opening}") + "</span>"


def _css_class(token: str) -> str:
    if token[0] == "#":
        return "c"
    if token[0] in "'\"":
        return "s"
    if token[0].isdigit():
        return "n"
    return "k" if keyword.iskeyword(token) else "d"
