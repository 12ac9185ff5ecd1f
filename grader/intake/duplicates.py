"""Finds the students whom a roster or a grade sheet lists more than once."""

from collections.abc import Sequence
from dataclasses import astuple

from grader.intake import person_keys
from grader.intake.model import Person
from grader.intake.person_keys import SHARED, SUREST_FIRST

_UNIQUE = tuple(kind for kind in SUREST_FIRST if kind not in SHARED)


def by_student(people: Sequence[Person]) -> list[tuple[Person, list[int]]]:
    """Each student once, with the positions at which they are listed.

    Rows are one student's if they share an identifier and disagree in none. A name is not enough.
    """
    students: list[tuple[Person, list[int]]] = []
    first_with: dict[tuple[object, str], int] = {}
    for position, person in enumerate(people):
        keys = _unique_keys(person)
        earlier = sorted({first_with[key] for key in keys if key in first_with})
        same = next((one for one in earlier if _may_be_one(students[one][0], person)), None)
        if same is None:
            same = len(students)
            students.append((person, [position]))
        else:
            known, positions = students[same]
            positions.append(position)
            students[same] = (_merged(known, person), positions)
        for key in keys:
            first_with.setdefault(key, same)
    return students


def shared_identifiers(students: Sequence[Person]) -> list[str]:
    """What should be one student's alone, but is given to several. It can match none of them."""
    shared = []
    for kind in _UNIQUE:
        positions = person_keys.positions_by_key(students, kind)
        shared += [key for key, holders in positions.items() if len(holders) > 1]
    return list(dict.fromkeys(shared))


def _unique_keys(person: Person) -> list[tuple[object, str]]:
    keys: list[tuple[object, str]] = []
    for kind in _UNIQUE:
        keys += [(kind, key) for key in kind(person)]
    return keys


def _may_be_one(one: Person, other: Person) -> bool:
    if any(person_keys.disagree(kind, one, other) for kind in _UNIQUE):
        return False
    # A placeholder such as "n/a" is shared by people whose names have nothing in common.
    ours, theirs = (set(person_keys.words_of(person.name)) for person in (one, other))
    return ours <= theirs or theirs <= ours


def _merged(first: Person, second: Person) -> Person:
    fields = zip(astuple(first), astuple(second), strict=True)
    return Person(*(ours or theirs for ours, theirs in fields))
