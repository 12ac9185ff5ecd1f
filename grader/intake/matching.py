"""Decides which hand-in is whose. A wrong match gives away a grade, so a doubt matches nobody."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from grader.intake import names
from grader.intake.model import Person, Receipt

_Keys = Callable[[Person], set[str]]


@dataclass(frozen=True)
class _Signature:
    """One student as a receipt names them."""

    receipt: Receipt
    person: Person
    # All that a plain folder gives is a name, which could be any kind of identifier.
    labels: tuple[str, ...] = ()

    def keys(self, keys_of: _Keys) -> set[str]:
        guesses = (Person(label, label, label, label) for label in self.labels)
        return keys_of(self.person).union(*map(keys_of, guesses))


def match(people: Sequence[Person], receipts: Iterable[Receipt]) -> list[tuple[Receipt, ...]]:
    """The receipts of each of `people`, in their order: none, one, or several for staff to settle.

    A group's receipt goes to each of its members.
    """
    waiting = _signatures(list(receipts))
    found: list[dict[str, Receipt]] = [{} for _ in people]
    by_name = _index(people, _name)
    # The roster may come from another system, whose numbers mean something else.
    shared_numbers = False
    anonymous = _is_anonymous(waiting)

    def fits(signature: _Signature, index: int, keys_of: _Keys) -> bool:
        if keys_of is _system_id:
            # Moodle puts a team's own number where a participant's would be.
            may_be_team = signature.receipt.system == "moodle" and not anonymous
            if may_be_team and _differ(set(_words(signature.person)), set(_words(people[index]))):
                return False
            namesakes = _look_up(by_name, _name(signature.person))
            return not namesakes or index in namesakes
        certain = _KINDS[: _KINDS.index(keys_of)]
        return not any(
            _differ(kind(signature.person), kind(people[index]))
            for kind in certain
            if kind is not _system_id or shared_numbers
        )

    for keys_of in _KINDS:
        by_key = _index(people, keys_of)
        owners = [
            [i for i in _look_up(by_key, signature.keys(keys_of)) if fits(signature, i, keys_of)]
            for signature in waiting
        ]
        claims = Counter(index for candidates in owners for index in candidates)
        unmatched = []
        for signature, candidates in zip(waiting, owners, strict=True):
            sure = len(candidates) == 1
            if sure and keys_of in (_local_part, _name):
                sure = claims[candidates[0]] == 1 and not found[candidates[0]]
            if sure:
                found[candidates[0]][signature.receipt.id] = signature.receipt
                shared_numbers |= keys_of is _system_id
            else:
                unmatched.append(signature)
        waiting = unmatched
    return [tuple(own.values()) for own in found]


def _signatures(receipts: Sequence[Receipt]) -> list[_Signature]:
    plain = [receipt.id for receipt in receipts if not receipt.people]
    # Clones are named PREFIX-USERNAME, with one prefix for the class.
    prefix = os.path.commonprefix(plain) if len(plain) > 1 else ""  # noqa: RUF071
    prefix = re.sub(r"[^-_]*\Z", "", prefix)
    signatures = []
    for receipt in receipts:
        signatures += [_Signature(receipt, person) for person in receipt.people]
        if not receipt.people:
            labels = [receipt.id, receipt.id.removeprefix(prefix)]
            # A clash changes the ID, but not the name that the hand-in came under.
            is_file = receipt.form != "folder"
            labels.append(names.split_extension(receipt.origin)[0] if is_file else receipt.origin)
            signatures.append(_Signature(receipt, Person(), tuple(labels)))
    return signatures


def _is_anonymous(signatures: Sequence[_Signature]) -> bool:
    """Under blind marking, Moodle calls everyone "Participant" in the site's language."""
    called = [tuple(_words(one.person)) for one in signatures if one.receipt.system == "moodle"]
    return len(set(called)) == 1 and (len(called) > 1 or len(called[0]) == 1)


def _index(people: Sequence[Person], keys_of: _Keys) -> dict[str, set[int]]:
    index: dict[str, set[int]] = {}
    for position, person in enumerate(people):
        for key in keys_of(person):
            index.setdefault(key, set()).add(position)
    return index


def _look_up(index: dict[str, set[int]], keys: set[str]) -> set[int]:
    return {position for key in keys for position in index.get(key, ())}


def _differ(ours: set[str], theirs: set[str]) -> bool:
    return bool(ours and theirs and not ours & theirs)


def _key(text: str) -> set[str]:
    return {names.fold(text).strip()} - {""}


def _student_id(person: Person) -> set[str]:
    return _key(person.student_id.lstrip("0"))  # spreadsheets drop leading zeros


def _system_id(person: Person) -> set[str]:
    return _key(person.system_id)


def _email(person: Person) -> set[str]:
    return _key(next((text for text in (person.email, person.username) if "@" in text), ""))


def _username(person: Person) -> set[str]:
    return set() if "@" in person.username else _key(person.username)


def _local_part(person: Person) -> set[str]:
    return _username(person) | {email.partition("@")[0] for email in _email(person)}


def _words(person: Person) -> list[str]:
    letters = unicodedata.normalize("NFKD", names.fold(person.name))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _name(person: Person) -> set[str]:
    """The words run together from each starting point: "Jane Doe", "Doe, Jane" and "doejane"."""
    words = _words(person)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


# The surest first. A match of one kind is void if the two differ in a surer one.
_KINDS: tuple[_Keys, ...] = (_student_id, _system_id, _email, _username, _local_part, _name)
