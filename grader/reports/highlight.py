"""Colours Python source, whether or not it compiles, in one pass of one regular expression."""

import keyword
import re
from functools import lru_cache

from grader.reports.markup import Html, escape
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


@lru_cache(maxsize=32)  # a student's page and the staff's show the same files
def highlighted(source: str) -> tuple[Html, ...]:
    """The markup of each line."""
    text = escape("\n".join(source_lines(source))).replace("&quot;", '"')
    return tuple(map(Html, _TOKEN.sub(_coloured, text).split("\n")))


def _coloured(match: re.Match[str]) -> str:
    opening = f'<span class="{match.lastgroup}">'
    return opening + match[0].replace("\n", f"</span>\n{opening}") + "</span>"
