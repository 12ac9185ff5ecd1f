"""Blackboard: `ASSIGNMENT_USERNAME_attempt_TIME_FILE`, and a receipt for each attempt."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import pairwise

from grader.intake import names
from grader.intake.limits import Refusal
from grader.intake.model import Person
from grader.intake.tree import Entry, File
from grader.systems.download import Owner, Piece

_ENTRY = re.compile(
    r"(?P<prefix>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL
)
_NAME_LINE = re.compile(r"(?P<name>.*?) ?\((?P<username>[^()]+)\)")
_RECEIPT_BYTES = 200_000


def read(entries: Sequence[Entry], zone: tzinfo) -> list[Piece]:
    matches = [(entry, match) for entry in entries if (match := _ENTRY.fullmatch(entry.name))]
    people: dict[str, Person] = {}
    originals: dict[str, str] = {}
    for entry, match in matches:
        values = [] if match["file"] else _receipt_values(entry)
        if values and (line := _NAME_LINE.fullmatch(values[0])):
            people[match["prefix"]] = Person(name=line["name"], username=line["username"])
        # A file's original name stands on the line above its name in the download.
        own = entry.name.removesuffix(".txt") + "_"
        originals.update((new, old) for old, new in pairwise(values) if new.startswith(own))
    title = _title({match["prefix"] for _, match in matches}, people)
    pieces = []
    for entry, match in matches:
        prefix = match["prefix"]
        person = people.get(prefix) or Person(username=prefix.removeprefix(title))
        original = names.steps(originals.get(entry.name, ""))
        name = original[-1] if original else match["file"]
        uploads = (replace(entry, name=name),) if match["file"] else ()
        owner = Owner((person.username, prefix), (person,))
        pieces.append(Piece(owner, entry.name, uploads, _time(match["time"], zone)))
    return pieces


def _receipt_values(entry: Entry) -> list[str]:
    """What follows the label on each line. The labels themselves vary with the language."""
    try:
        data = entry.read(_RECEIPT_BYTES) if isinstance(entry, File) else b""
    except (Refusal, OSError):
        return []
    lines = names.tidy(data.decode("utf-8-sig", "replace")).splitlines()
    return [re.split("[:\uff1a]", line, maxsplit=1)[-1].strip() for line in lines if line.strip()]


def _title(prefixes: set[str], people: dict[str, Person]) -> str:
    """The start that all entries share. Both it and the usernames can hold underscores."""
    for prefix, person in people.items():
        if prefix.endswith(f"_{person.username}"):
            return prefix.removesuffix(person.username)
    shared = os.path.commonprefix(sorted(prefixes))  # noqa: RUF071
    return shared[: shared.rfind("_") + 1]


def _time(text: str, zone: tzinfo) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").replace(tzinfo=zone)
    except ValueError:
        return None
