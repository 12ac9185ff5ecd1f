"""Brightspace: `NUMBER-NUMBER - NAME - DATE`, as a folder or as a prefix to each file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

from grader.intake.ids import name_as_id
from grader.intake.model import Person
from grader.intake.tree import Entry, HeldFolder
from grader.systems.download import Owner, Piece, uploads_in

_ENTRY = re.compile(
    r"(?P<key>(?P<user>\d+)-\d+) - (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*\d(?:(?! - ).)*)(?: - (?P<file>.+))?"
)
_DATE = re.compile(
    r"(?:(?P<day_first>\d\d?)\s)?(?P<month>[a-z]{3})[a-z]*\.?,?\s(?:(?P<day>\d\d?),?\s)?"
    r"(?P<year>\d{4}),?\s(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])\.?m\.?)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def read(entries: Sequence[Entry], zone: tzinfo) -> list[Piece]:
    dated = []
    for entry in entries:
        if match := _ENTRY.fullmatch(entry.name):
            uploads, date = uploads_in(entry, match["file"]), match["date"]
            dated.append((Piece(_owner(match), entry.name, uploads, _time(date, zone)), date))
    return _with_undated_apart(dated)


def _owner(match: re.Match[str]) -> Owner:
    *before, name = match["name"].split(" - ", 1)
    if before and " " in before[0]:
        before, name = [], match["name"]
    username = "".join(before)
    id = username or name_as_id(name)
    person = Person(name=name, username=username, system_id=match["user"])
    return Owner((id, f"{id}-{match['user']}", f"{id}-{match['key']}"), (person,))


def _time(text: str, zone: tzinfo) -> datetime | None:
    match = _DATE.fullmatch(text.lower())
    if not match:
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    try:
        month = _MONTHS.index(match["month"]) + 1
        day = int(match["day"] or match["day_first"] or 0)
        return datetime(int(match["year"]), month, day, hour, int(match["minute"]), tzinfo=zone)
    except ValueError:
        return None


def _with_undated_apart(dated: Sequence[tuple[Piece, str]]) -> list[Piece]:
    """Attempts that cannot be put in order are all kept, each in a folder named for its date."""
    dates: dict[Owner, set[str]] = {}
    for piece, date in dated:
        dates.setdefault(piece.owner, set()).add(date)
    unordered = {p.owner for p, _ in dated if p.time is None and len(dates[p.owner]) > 1}
    return [
        replace(piece, time=None, uploads=(HeldFolder(date, piece.uploads),), unpacked=True)
        if piece.owner in unordered
        else piece
        for piece, date in dated
    ]
