"""Blackboard: its download, and its gradebook.

A download's entry is `ASSIGNMENT_USERNAME_attempt_TIME_FILE`, with `attempt` in the site's
language. Each attempt has a receipt too.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import pairwise

from grader.export.filling import fill_in
from grader.export.model import Export, ExportRequest
from grader.export.sheets import Sheet, grade_column, number_in, read_sheet, wrong_sheet
from grader.intake import names
from grader.intake.limits import Refusal
from grader.intake.model import Person
from grader.intake.roster import people_in
from grader.intake.tree import Entry, File
from grader.systems.download import DownloadContext, DownloadPiece, Owner
from grader.systems.model import CourseSystem, DownloadFormat
from grader.tables import SpreadsheetRow, Table

_ENTRY = re.compile(
    r"(?P<prefix>[^_]*_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
_KNOWN_WORDS = {"attempt", "poging", "tentative", "尝试"}
_NAME_LINE = re.compile(r"(?P<name>.*?)\s?[(\uff08](?P<username>[^()\uff08\uff09]+)[)\uff09]")
_RECEIPT_BYTES = 200_000
_GRADE_HEADING = re.compile(r"(?P<name>.*?) ?\[[^\[\]\d]*(?P<most>[\d.,]+)?[^\[\]]*\] ?\|\d+")


def read_download(entries: Sequence[Entry], context: DownloadContext) -> list[DownloadPiece]:
    matches = _attempts_among(entries)
    people: dict[str, Person] = {}
    originals: dict[str, str] = {}
    for entry, match in matches:
        values = [] if match["file"] else _receipt_values(entry)
        line = _NAME_LINE.fullmatch(values[0]) if values else None
        if line:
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
        pieces.append(DownloadPiece(owner, entry.name, uploads, _time(match["time"], context.zone)))
    return pieces


def _attempts_among(entries: Sequence[Entry]) -> list[tuple[Entry, re.Match[str]]]:
    """In another tool's names, the word before the time may be the student's."""
    matches = [(entry, match) for entry in entries if (match := _ENTRY.fullmatch(entry.name))]
    words = {match["word"].casefold() for _, match in matches}
    prefixes = {match["prefix"] for _, match in matches}
    has_receipt = any(not match["file"] for _, match in matches)
    if len(words) == 1 and (has_receipt or len(prefixes) > 1):
        return matches
    return [(entry, match) for entry, match in matches if match["word"].casefold() in _KNOWN_WORDS]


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


def export(request: ExportRequest) -> Export:
    table = read_sheet(request, "the gradebook, with the assignment's column")
    column = grade_column(table, _GRADE_HEADING, request)
    heading = _GRADE_HEADING.fullmatch(table.header[column].strip())
    if not heading and "|" not in table.header[column]:
        raise wrong_sheet(request, "heading such as `Homework 4 [Total Pts: 20] |550123`")
    maximum = number_in(heading["most"] or "") if heading else None
    return fill_in(Sheet(table, _students(table, column), column, maximum), request)


def _students(table: Table, column: int) -> list[tuple[SpreadsheetRow, Person]]:
    if table.column("Username") is not None or column < 3:
        return people_in(table)
    # In any language, the sheet starts with the last name, the first name and the username.
    return [
        (row, Person(f"{row.text(1)} {row.text(0)}".strip(), username=row.text(2)))
        for row in table.rows
        if row.text(2)
    ]


SYSTEM = CourseSystem("blackboard", DownloadFormat(read_download), export)
