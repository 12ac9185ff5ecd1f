"""Spells out characters that look like others, or like nothing."""

import unicodedata
from itertools import zip_longest

_LOOK_ALIKES = (
    "'`\u00b4\u2018\u2019\u02bc\u2032",
    '"\u201c\u201d\u201e\u2033',
    "-\u2010\u2011\u2012\u2013\u2014\u2212",
    "\u00b0\u00ba\u02da",
    "x\u00d7\u0445",
    "O0\u041e\u039f",
    "lI1|",
    # Latin letters, each with its Cyrillic and Greek doubles
    *(
        "a\u0430",
        "c\u0441",
        "e\u0435",
        "i\u0456",
        "j\u0458",
        "o\u043e\u03bf",
        "p\u0440",
        "s\u0455",
        "y\u0443",
        "v\u03bd",
    ),
    *(
        "A\u0410\u0391",
        "B\u0412\u0392",
        "C\u0421",
        "E\u0415\u0395",
        "H\u041d\u0397",
        "K\u041a\u039a",
    ),
    *(
        "M\u041c\u039c",
        "N\u039d",
        "P\u0420\u03a1",
        "T\u0422\u03a4",
        "X\u0425\u03a7",
        "I\u0406\u0399",
    ),
)


def look_alike(expected: str, actual: str) -> str:
    """Names the first character that differs, if the eye could take it for the right one."""
    pairs = zip_longest(expected, actual, fillvalue="")
    want, got = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    if got and unicodedata.category(got) == "Cf":
        return f"the invisible character {_spelt(got)}"
    if not (want and got):
        return ""
    # An accent may be part of its letter, or a character that follows it.
    composed = {unicodedata.normalize("NFC", text) for text in (expected, actual)}
    if _look_the_same(want, got) or len(composed) == 1:
        return f"{_spelt(got)} where {_spelt(want)} is expected"
    return ""


def _look_the_same(first: str, second: str) -> bool:
    if any(first in group and second in group for group in _LOOK_ALIKES):
        return True
    return unicodedata.normalize("NFKC", first) == unicodedata.normalize("NFKC", second)


def _spelt(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'unnamed').lower()})"
