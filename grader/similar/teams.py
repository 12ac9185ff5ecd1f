"""Finds the hand-ins that may rightly be alike: one student's, or those of one group."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.errors import UserError
from grader.intake.model import Receipt
from grader.tables import read_table

_STUDENT_HEADINGS = ("student", "id", "email", "username", "login", "student id")
_GROUP_HEADINGS = ("group", "group name", "team")


def read_groups(path: Path) -> dict[str, str]:
    """Each student's group, by an ID, email or username in lower case."""
    table = read_table(path, (*_STUDENT_HEADINGS, *_GROUP_HEADINGS))
    student, group = table.column(*_STUDENT_HEADINGS), table.column(*_GROUP_HEADINGS)
    if student is None or group is None:
        raise UserError(f"{path} needs a column named `student` and one named `group`.")
    rows = [row for row in table.rows if row.text(student) and row.text(group)]
    return {row.text(student).casefold(): row.text(group).casefold() for row in rows}


def teams_of(receipts: Sequence[Receipt], groups: Mapping[str, str]) -> list[int]:
    """A number for each hand-in, the same for those that have a person or a group in common."""
    first_with: dict[Hashable, int] = {}
    links = []
    for index, receipt in enumerate(receipts):
        for key in _keys(receipt, groups):
            links.append((index, first_with.setdefault(key, index)))
    clusters = Clusters(links)
    return [clusters.of(index) for index in range(len(receipts))]


def unknown_members(receipts: Sequence[Receipt], groups: Mapping[str, str]) -> list[str]:
    known = {label for receipt in receipts for label in _labels(receipt)}
    return sorted(groups.keys() - known)


class Clusters:
    """Numbers that are linked, directly or through others."""

    def __init__(self, links: Iterable[tuple[int, int]] = ()) -> None:
        self._parents: dict[int, int] = {}
        for first, second in links:
            self.link(first, second)

    def of(self, number: int) -> int:
        """The lowest number in its cluster."""
        root = number
        while root in self._parents:
            root = self._parents[root]
        if root != number:
            self._parents[number] = root
        return root

    def link(self, first: int, second: int) -> bool:
        """Whether they were apart until now."""
        lower, higher = sorted((self.of(first), self.of(second)))
        if lower != higher:
            self._parents[higher] = lower
        return lower != higher


def _keys(receipt: Receipt, groups: Mapping[str, str]) -> Iterator[Hashable]:
    # Never the name alone: two students can have the same.
    for person in receipt.people:
        for field in ("email", "username", "student_id"):
            if value := getattr(person, field):
                yield field, value.casefold()
        if person.system_id:
            yield receipt.system, person.system_id, person.name.casefold()
    for label in _labels(receipt):
        if label in groups:
            yield "group", groups[label]


def _labels(receipt: Receipt) -> Iterator[str]:
    yield receipt.id.casefold()
    for person in receipt.people:
        for label in (person.email, person.username, person.student_id):
            yield label.casefold()
