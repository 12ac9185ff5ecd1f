"""Autolab: `EMAIL_VERSION_NAME`, where NAME is the assessment's and not the student's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.intake.downloads.model import Owner, Piece
from grader.intake.model import Person
from grader.intake.tree import Entry, Folder

_EMAIL = r"(?P<email>[^@\s]+@[^@\s_]+)"
_USUAL = re.compile(rf"{_EMAIL}_(?P<version>\d{{1,6}})_(?P<name>[^_]+)")
# Autolab places the email by counting underscores from the right, so one in NAME displaces it.
_DISPLACED = re.compile(rf"(?P<version>\d{{1,6}})_{_EMAIL}_(?P<name>.+)")
_UNDISTURBED = re.compile(rf"{_EMAIL}_(?P<version>\d{{1,6}})_(?P<name>.+)")


def read(entries: Sequence[Entry]) -> list[Piece]:
    return [piece for entry in entries if "@" in entry.name and (piece := _piece(entry))]


def _piece(entry: Entry) -> Piece | None:
    matches = (pattern.fullmatch(entry.name) for pattern in (_USUAL, _DISPLACED, _UNDISTURBED))
    match = next(filter(None, matches), None)
    if not match:
        return None
    email = match["email"]
    return Piece(
        Owner((email.partition("@")[0], email), (Person(email=email),)),
        entry.name,
        (replace(entry, name=match["name"]),),
        version=int(match["version"]),
        given_name="",
        unpacked=isinstance(entry, Folder),
    )
