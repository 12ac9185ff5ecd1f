"""Moodle: `NAME_PARTICIPANT_assignsubmission_KIND`, as a folder or as a prefix to each file."""

import re
from collections.abc import Sequence

from grader.intake.ids import name_as_id
from grader.intake.model import Person
from grader.intake.tree import Entry
from grader.systems.download import Owner, Piece, uploads_in

_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d*))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)


def read(entries: Sequence[Entry]) -> list[Piece]:
    matches = [(entry, match) for entry in entries if (match := _ENTRY.fullmatch(entry.name))]
    with_files = {_owner(match) for _, match in matches if match["kind"] == "file"}
    return [
        Piece(
            owner := _owner(match),
            entry.name,
            # Text typed into the page matters only when it is all there is.
            uploads_in(entry, match["file"])
            if match["kind"] == "file" or owner not in with_files
            else (),
        )
        for entry, match in matches
    ]


def _owner(match: re.Match[str]) -> Owner:
    name, number = match["name"], match["number"] or ""
    id = name_as_id(name)
    return Owner((id or number, f"{id}-{number}"), (Person(name=name, system_id=number),))
