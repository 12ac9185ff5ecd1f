"""The ways in which a person can be known, each as the keys under which to look them up."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from grader.intake import names
from grader.intake.model import Person

Identifier = Callable[[Person], set[str]]


def student_id(person: Person) -> set[str]:
    return _key(person.student_id.lstrip("0"))  # spreadsheets drop leading zeros


def system_id(person: Person) -> set[str]:
    return _key(person.system_id)


def email(person: Person) -> set[str]:
    return _key(next((text for text in (person.email, person.username) if "@" in text), ""))


def github(person: Person) -> set[str]:
    return _key(person.github)


def username(person: Person) -> set[str]:
    return set() if "@" in person.username else _key(person.username)


def login(person: Person) -> set[str]:
    """Whatever may be their username. Some rosters give it as the student's ID."""
    lettered_id = set() if person.student_id.isdigit() else _key(person.student_id)
    return _account_names(person) | lettered_id


def name(person: Person) -> set[str]:
    """The words run together from each starting point: "Jane Doe", "Doe, Jane" and "doejane"."""
    words = words_of(person.name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


SUREST_FIRST: tuple[Identifier, ...] = (student_id, system_id, email, github, username, login, name)
# Two people can have the same key of these kinds, and never of the others.
SHARED = (login, name)


def disagree(kind: Identifier, one: Person, other: Person) -> bool:
    """Whether this kind of identifier shows them to be two people."""
    ours, theirs = kind(one), kind(other)
    if not ours or not theirs or ours & theirs:
        return False
    # Lists differ in which of a person's identifiers they put under which heading.
    if kind is student_id:
        return not (ours & _account_names(other) or theirs & _account_names(one))
    if kind is username:
        return not login(one) & login(other)
    if kind is login:
        return bool(_account_names(one) and _account_names(other))
    return True


def positions_by_key(people: Sequence[Person], kind: Identifier) -> dict[str, set[int]]:
    positions: dict[str, set[int]] = {}
    for position, person in enumerate(people):
        for key in kind(person):
            positions.setdefault(key, set()).add(position)
    return positions


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", names.fold(text))
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", letters)


def _account_names(person: Person) -> set[str]:
    return username(person) | {address.partition("@")[0] for address in email(person)}


def _key(text: str) -> set[str]:
    return {names.fold(text).strip()} - {""}
