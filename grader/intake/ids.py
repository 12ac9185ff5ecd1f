"""IDs that are readable, safe as folder names on every system, and unique in a class."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence

from grader.intake import names
from grader.intake.model import Person

_LONGEST = 100  # bytes
_UNSAFE = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|\Z))", re.IGNORECASE)


def safe_id(name: str) -> str:
    shown = "".join(letter if letter.isprintable() else "_" for letter in name)
    text = unicodedata.normalize("NFC", _UNSAFE.sub("_", shown))
    # A leading dot hides a folder; the others start an option or a spreadsheet formula.
    text = text.lstrip(". -=+@").rstrip(". ") or "unnamed"
    if device := _WINDOWS_DEVICE.match(text):
        text = f"{device[0]}_{text[device.end() :]}"
    if len(text.encode()) > _LONGEST:
        start = text.encode()[: _LONGEST - 10].decode(errors="ignore")
        text = f"{start}-{fingerprint(text)}"
    return text


def name_as_id(name: str) -> str:
    return re.sub(r"[\s,]+", "-", name.strip().lower())


def fingerprint(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'backslashreplace')):08x}"


def respecting(
    earlier: Mapping[str, Sequence[Person]],
    students: Sequence[tuple[Sequence[str], Sequence[Person]]],
) -> list[Sequence[str]]:
    """Each student's choices of ID, so changed that the `earlier` IDs stay with their people.

    A plain hand-in names no people, so it may replace the absent student whose ID it bears.
    """
    holders = {names.fold(id): _identity(people) for id, people in earlier.items() if people}
    if not holders:
        return [choices for choices, _ in students]
    present = {_identity(people) for _, people in students}
    changed: list[Sequence[str]] = []
    for choices, people in students:
        own = _identity(people)
        kept, free = [], []
        for choice in choices:
            holder = holders.get(names.fold(safe_id(choice)))
            if holder == own:
                kept.append(choice)
            elif holder is None or (not people and holder not in present):
                free.append(choice)
        changed.append([*kept, *free] or [f"{choices[-1]}-{fingerprint(repr(sorted(own)))}"])
    return changed


def _identity(people: Sequence[Person]) -> frozenset[str]:
    return frozenset(
        names.fold(one.system_id or one.email or one.username or one.student_id or one.name)
        for one in people
    )


def unique_ids(choices: Sequence[Sequence[str]]) -> list[str]:
    """Each student's first choice that nobody shares.

    All who clash move on to their next choice, so that an ID, and the marks kept under it, do not
    pass to another student when the order changes.
    """
    waiting = dict(enumerate(choices))
    settled: dict[int, str] = {}
    taken: set[str] = set()
    for rank in range(max(map(len, choices), default=0)):
        wishes = {i: safe_id(own[min(rank, len(own) - 1)]) for i, own in waiting.items()}
        demand = Counter(map(names.fold, wishes.values()))
        for index, wish in wishes.items():
            if demand[names.fold(wish)] == 1 and names.fold(wish) not in taken:
                settled[index] = wish
                del waiting[index]
        taken.update(demand)
    last_number: Counter[str] = Counter()
    for index, own in waiting.items():
        wish = ""
        while not wish or names.fold(wish) in taken:
            last_number[own[0]] += 1
            wish = safe_id(f"{own[0]}-{last_number[own[0]]}")
        settled[index] = wish
        taken.add(names.fold(wish))
    return [settled[index] for index in range(len(choices))]
