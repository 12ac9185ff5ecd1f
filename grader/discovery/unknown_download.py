"""Notices a download in a format that no system here reads, where a row for each entry is wrong."""

import re
from collections.abc import Sequence

from grader.errors import UserError
from grader.intake import names
from grader.intake.listings import stem
from grader.intake.tree import Entry
from grader.systems.registry import SYSTEMS

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATES = (
    r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d",
    r"\d\d?[-_.]\d\d?[-_.]20\d\d",
    rf"(?:\d\d?[-_ ]{_MONTH}|{_MONTH}[-_ ]\d\d?),?[-_ ]20\d\d",
    r"1[5-9]\d{8}(?:\d{3})?",  # seconds or milliseconds since 1970
)
_CLOCK = r"[-_ t]?\d\d?(?:[-_.:h]?\d\d){1,2}(?: ?[ap]m|z)?"
_TIME = re.compile(rf"(?<![^\W_])(?:{'|'.join(_DATES)})(?:{_CLOCK})?(?!\d)")
_WORD = re.compile(r"[^\W_]+")


def refuse_unknown_download(entries: Sequence[Entry], place: str, expected: Sequence[str]) -> None:
    """Raises UserError if a tool has named these entries, and one student has several of them."""
    for students in (_by_text_around_time(entries), _by_prefix(entries, expected)):
        covered = sum(map(len, students))
        several = next((own for own in students if len(own) > 1), None)
        if several and len(students) > 1 and 2 * covered > len(entries):
            known = ", ".join(sorted(system.name.title() for system in SYSTEMS))
            raise UserError(
                f"{place} looks like a course system's download, but not like one that the grader "
                f"knows ({known}). {several[0]!r} and {several[1]!r} seem to be one student's, "
                "and would be graded as two. Put each student's work in a folder with their name. "
                "If each entry is a different student's, give the entries themselves as the paths."
            )


def _by_text_around_time(entries: Sequence[Entry]) -> list[list[str]]:
    """The names with a time in them, by the student that the rest of the name stands for."""
    timed = []
    for entry in entries:
        text = names.fold(stem(entry))
        if time := _TIME.search(text):
            timed.append((entry.name, text[: time.start()], text[time.end() :]))
    # A number beside a name may count uploads. With no name, it is the student's.
    readings = (
        [_without_numbers(before) for _, before, _ in timed],
        [before for _, before, _ in timed],
        [after for _, _, after in timed],
    )
    whose = next((keys for keys in readings if len(set(keys)) > 1), readings[-1])
    students: dict[str, list[str]] = {}
    for (name, _, _), student in zip(timed, whose, strict=True):
        students.setdefault(student, []).append(name)
    return list(students.values())


def _without_numbers(text: str) -> str:
    return " ".join(word for word in _WORD.findall(text) if not word.isdigit())


def _by_prefix(entries: Sequence[Entry], expected: Sequence[str]) -> list[list[str]]:
    """The names under each prefix that stands before one of the assignment's own file names."""
    files = [path.rpartition("/")[2] for path in expected]
    students: dict[str, list[str]] = {}
    for entry in entries:
        for file in files:
            prefix = entry.name.removesuffix(file)
            if prefix != entry.name and prefix and not prefix[-1].isalnum():
                students[prefix] = []
    lengths = sorted({len(prefix) for prefix in students}, reverse=True)
    for entry in entries:
        starts = (entry.name[:length] for length in lengths)
        if longest := next((start for start in starts if start in students), None):
            students[longest].append(entry.name)
    # `ann_hw1.py` beside `ann_lee.py` may be two students. It takes two such pairs to be a format.
    with_several = sum(len(own) > 1 for own in students.values())
    return list(students.values()) if with_several > 1 else []
