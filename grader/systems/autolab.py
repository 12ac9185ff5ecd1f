"""Autolab: `EMAIL_VERSION_NAME`, where NAME is the assessment's and not the student's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.intake.model import Person
from grader.intake.tree import Entry, Folder
from grader.systems.download import Owner, Piece, first_match

_EMAIL = r"(?P<email>[^@\s]+@[^@\s_]+)"
_USUAL = re.compile(rf"{_EMAIL}_(?P<version>\d{{1,6}})_(?P<name>.+)")
# Autolab places the email by counting underscores from the right, so one in NAME displaces it.
_DISPLACED = re.compile(rf"(?P<version>\d{{1,6}})_{_EMAIL}_(?P<name>.+)")


def read(entries: Sequence[Entry]) -> list[Piece]:
    named = [entry for entry in entries if "@" in entry.name]
    # A name can fit two patterns, but the whole download follows one.
    patterns = sorted(
        (_DISPLACED, _USUAL),
        key=lambda pattern: sum(not pattern.fullmatch(entry.name) for entry in named),
    )
    matches = ((entry, first_match(patterns, entry.name)) for entry in named)
    return [_piece(entry, match) for entry, match in matches if match]


def _piece(entry: Entry, match: re.Match[str]) -> Piece:
    email = match["email"]
    return Piece(
        Owner((email.partition("@")[0], email), (Person(email=email),)),
        entry.name,
        (replace(entry, name=match["name"]),),
        version=int(match["version"]),
        given_name="",
        unpacked=isinstance(entry, Folder),
    )
