"""Decides which hand-in is whose. A wrong match gives away a grade, so a doubt matches nobody."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grader.intake import clones, names, person_keys
from grader.intake.model import Person, Receipt
from grader.intake.person_keys import SHARED, SUREST_FIRST, Identifier


@dataclass(frozen=True)
class _Author:
    """One student as a receipt names them."""

    receipt: Receipt
    person: Person
    # All that a plain folder gives is a name. These are what it could stand for.
    guesses: tuple[Person, ...] = ()

    def keys(self, kind: Identifier) -> set[str]:
        return kind(self.person).union(*map(kind, self.guesses))


def match(people: Sequence[Person], receipts: Iterable[Receipt]) -> list[tuple[Receipt, ...]]:
    """The receipts of each of `people`, in their order: none, one, or several for staff to settle.

    A group's receipt goes to each of its members.
    """
    found = _Matching(people, list(receipts)).authors()
    return [tuple({one.receipt.id: one.receipt for one in own}.values()) for own in found]


def missing(roster: Sequence[Person], receipts: Iterable[Receipt]) -> tuple[Person, ...]:
    """Those to whom no hand-in can be matched with certainty."""
    matches = zip(roster, match(roster, receipts), strict=True)
    return tuple(person for person, own in matches if not own)


def identified(roster: Sequence[Person], receipts: Iterable[Receipt]) -> list[Receipt]:
    """A whole class's receipts, in their order, with all that the roster knows of their people.

    What an earlier roster added is dropped first, so a corrected roster corrects the receipts.
    """
    given = [receipt.as_given() for receipt in receipts]
    if not roster:
        return given
    listed: dict[str, dict[Person, Person]] = {}
    for person, authors in zip(roster, _Matching(roster, given).authors(), strict=True):
        for author in authors:
            listed.setdefault(author.receipt.id, {})[author.person] = person
    return [_with_listed(receipt, listed.get(receipt.id, {})) for receipt in given]


def _with_listed(receipt: Receipt, listed: dict[Person, Person]) -> Receipt:
    if not listed:
        return receipt
    authors = receipt.people or (Person(),)
    people = tuple(_completed(own, listed[own]) if own in listed else own for own in authors)
    return replace(receipt, people=people, people_as_given=receipt.people)


def _completed(own: Person, listed: Person) -> Person:
    """The course system's identifiers stand, and its name, such as "doejane", gives way."""
    return Person(
        name=listed.name or own.name,
        email=own.email or listed.email,
        username=own.username or listed.username,
        student_id=own.student_id or listed.student_id,
        system_id=own.system_id,  # the roster may be another system's
        github=listed.github,
    )


class _Matching:
    """Tries each kind of identifier in turn, on the authors that surer kinds have left."""

    def __init__(self, people: Sequence[Person], receipts: Sequence[Receipt]) -> None:
        self._people = people
        self._positions = {
            kind: person_keys.positions_by_key(people, kind) for kind in SUREST_FIRST
        }
        self._waiting = self._authors_of(receipts)
        self._anonymous = _is_anonymous(self._waiting)
        self._found: list[list[_Author]] = [[] for _ in people]
        # The list may come from another system, whose numbers mean something else.
        self._same_system = False

    def authors(self) -> list[list[_Author]]:
        for kind in SUREST_FIRST:
            if self._positions[kind]:
                self._match_by(kind)
        return self._found

    def _authors_of(self, receipts: Sequence[Receipt]) -> list[_Author]:
        plain = [_entry_name(receipt) for receipt in receipts if not receipt.people]
        usernames = clones.usernames(plain, self._is_listed)
        labels = [usernames.get(entry, entry) for entry in plain]
        on_github = sum(self._knows(Person(github=label)) for label in labels)
        at_school = sum(self._knows(_at_school(label)) for label in labels)
        # In a tie, the prefix shows them to be clones.
        github_first = on_github > at_school or (on_github == at_school and bool(usernames))
        authors = []
        for receipt in receipts:
            authors += [_Author(receipt, person) for person in receipt.people]
            if not receipt.people:
                entry = _entry_name(receipt)
                own = {receipt.id, entry, usernames.get(entry, entry)}
                guesses = tuple(self._guess(label, github_first) for label in own)
                authors.append(_Author(receipt, Person(), guesses))
        return authors

    def _guess(self, label: str, github_first: bool) -> Person:
        """One student's name on GitHub can be another's at school, so the class decides."""
        first, second = _at_school(label), Person(github=label)
        if github_first:
            first, second = second, first
        return first if self._knows(first) else second

    def _is_listed(self, label: str) -> bool:
        return self._knows(Person(github=label)) or self._knows(_at_school(label))

    def _knows(self, person: Person) -> bool:
        kinds = (kind for kind in SUREST_FIRST if self._positions[kind])
        return any(not self._positions[kind].keys().isdisjoint(kind(person)) for kind in kinds)

    def _look_up(self, kind: Identifier, keys: set[str]) -> set[int]:
        return set().union(*(self._positions[kind].get(key, ()) for key in keys))

    def _match_by(self, kind: Identifier) -> None:
        candidates = [self._candidates(author, kind) for author in self._waiting]
        claims: Counter[int] = Counter()
        for positions in candidates:
            claims.update(positions)
        unmatched = []
        for author, positions in zip(self._waiting, candidates, strict=True):
            sure = len(positions) == 1
            if sure and kind in SHARED:
                sure = claims[positions[0]] == 1 and not self._found[positions[0]]
            if sure:
                self._found[positions[0]].append(author)
                self._same_system |= kind is person_keys.system_id
            else:
                unmatched.append(author)
        self._waiting = unmatched

    def _candidates(self, author: _Author, kind: Identifier) -> list[int]:
        positions = self._look_up(kind, author.keys(kind))
        if kind is person_keys.system_id:
            return [position for position in positions if self._name_allows(author, position)]
        surer = SUREST_FIRST[: SUREST_FIRST.index(kind)]
        return [one for one in positions if not self._disagree(author.person, one, surer)]

    def _disagree(self, person: Person, position: int, kinds: Sequence[Identifier]) -> bool:
        return any(
            person_keys.disagree(kind, person, self._people[position])
            for kind in kinds
            if kind is not person_keys.system_id or self._same_system
        )

    def _name_allows(self, author: _Author, position: int) -> bool:
        """Whether a match by the system's number can stand, given the names."""
        # Moodle puts a team's own number where a participant's would be.
        if author.receipt.system == "moodle" and not self._anonymous:
            ours = set(person_keys.words_of(author.person.name))
            theirs = set(person_keys.words_of(self._people[position].name))
            if ours and theirs and not ours & theirs:
                return False
        by_name = self._positions[person_keys.name]
        namesakes = [by_name[key] for key in person_keys.name(author.person) if key in by_name]
        return not namesakes or any(position in positions for positions in namesakes)


def _at_school(label: str) -> Person:
    return Person(name=label, email=label, username=label, student_id=label)


def _entry_name(receipt: Receipt) -> str:
    """The name that a plain hand-in came under. A clash changes its ID, but not this."""
    if not receipt.origin:
        return receipt.id
    return receipt.origin if receipt.form == "folder" else names.split_extension(receipt.origin)[0]


def _is_anonymous(authors: Sequence[_Author]) -> bool:
    """Under blind marking, Moodle calls everyone "Participant" in the site's language."""
    from_moodle = [author.person for author in authors if author.receipt.system == "moodle"]
    called = [tuple(person_keys.words_of(person.name)) for person in from_moodle]
    return len(set(called)) == 1 and (len(called) > 1 or len(called[0]) == 1)
