"""Colours Python source, whether or not it compiles, in one pass of one regular expression."""

import html
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup

from grader.reports.view.files import FileView, Remark
from grader.reports.wording import source_lines

_KEYWORDS = "|".join(keyword.kwlist)

# Runs on escaped text. Each group's name is its CSS class. A string need not be closed, so no
# match is ever given up halfway and the time stays linear.
_TOKEN = re.compile(
    rf"""
    (?=[\#'"]|\b\w)(?:  # where most places are passed over at once
    (?P<c>\#.*)
    | (?P<s>
        (?P<long>'''|\"\"\")(?:[^\\'"]+|\\[\s\S]?|(?!(?P=long))['"])*(?P=long)?
        | '(?:[^\\'\n]+|\\[\s\S]?)*'?
        | "(?:[^\\"\n]+|\\[\s\S]?)*"?
    )
    | \b(?:
        (?P<k>{_KEYWORDS})\b
        | (?P<n>\d[\w.]*)
        | (?P<d>(?:(?<=\bdef\ )|(?<=\bclass\ ))\w+)
    ))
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


@lru_cache(maxsize=32)  # a student's page and the staff's show the same files
def highlighted(source: str) -> tuple[str, ...]:
    """The markup of each line."""
    text = html.escape("\n".join(source_lines(source)), quote=False)
    return tuple(_TOKEN.sub(_coloured, text).split("\n"))


def _coloured(match: re.Match[str]) -> str:
    opening = f'<span class="{match.lastgroup}">'
    return opening + match[0].replace("\n", f"</span>\n{opening}") + "</span>"
