"""Decides whose grade is whose, and warns of everyone who is left without one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.export.model import ExportRequest
from grader.export.warnings import Warnings
from grader.intake.duplicates import by_student, shared_identifiers
from grader.intake.model import Person, Receipt
from grader.intake.roster_matching import match
from grader.scoring.model import Grade
from grader.tables import SpreadsheetRow


@dataclass(frozen=True)
class Recipient:
    """Someone who gets a grade."""

    person: Person
    grade: Grade
    rows: tuple[SpreadsheetRow, ...] = ()  # in the system's sheet


def on_sheet(
    request: ExportRequest,
    listed: Sequence[tuple[SpreadsheetRow, Person]],
    teams: Mapping[str, Sequence[Person]] | None = None,
) -> list[Recipient]:
    """Those on the system's sheet who get a grade. `teams` gives members by a hand-in's ID."""
    students = by_student([person for _, person in listed])
    people = [person for person, _ in students]
    for identifier in shared_identifiers(people):
        request.warnings.add("The sheet lists these twice, for different students", identifier)
    receipts = _receipts(request)
    for id, members in (teams or {}).items():
        receipts[id] = Receipt(id, tuple(members))
    grades = _grades_of(people, list(receipts.values()), request)
    recipients = []
    for (person, positions), grade in zip(students, grades, strict=True):
        rows = tuple(listed[position][0] for position in positions)
        if len(rows) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            whom = f"{label(person)} on lines {lines}"
            request.warnings.add("The sheet lists these students twice; each has one grade", whom)
        if grade:
            recipients.append(Recipient(person, grade, rows))
    return recipients


def without_sheet(request: ExportRequest) -> list[Recipient]:
    """Those who get a grade, as the hand-ins or the roster name them."""
    receipts = list(_receipts(request).values())
    if request.roster and any(receipt.system != request.system for receipt in receipts):
        people = [replace(person, system_id="") for person in request.roster]
        grades = _grades_of(people, receipts, request)
    else:
        own: dict[Person, list[Grade]] = {}
        for receipt, grade in zip(receipts, request.grades, strict=True):
            for person in receipt.people or [_named_by_id(receipt.id)]:
                own.setdefault(person, []).append(grade)
        people = list(own)
        grades = [_settled(person, theirs, request.warnings) for person, theirs in own.items()]
    return [Recipient(person, grade) for person, grade in zip(people, grades, strict=True) if grade]


def label(person: Person) -> str:
    known = (person.username, person.email, person.name, person.student_id, person.github)
    return next(filter(None, known), person.system_id)


def _receipts(request: ExportRequest) -> dict[str, Receipt]:
    """By ID. One system's number is someone else's in another."""
    receipts = {}
    for grade in request.grades:
        receipt = grade.judged.receipt
        if receipt.system == request.system:
            receipts[receipt.id] = receipt
        else:
            given = receipt.people_as_given
            receipts[receipt.id] = replace(
                receipt,
                people=_unnumbered(receipt.people),
                people_as_given=None if given is None else _unnumbered(given),
            )
    return receipts


def _unnumbered(people: Sequence[Person]) -> tuple[Person, ...]:
    return tuple(replace(person, system_id="") for person in people)


def _grades_of(
    people: Sequence[Person], receipts: Sequence[Receipt], request: ExportRequest
) -> list[Grade | None]:
    """For each of `people`, the grade to export, if there is exactly one and it has a score."""
    matches = match(people, receipts)
    # Where the roster and the sheet write an identifier differently, the hand-in's own may fit.
    retried = [one.as_given() for one in _unclaimed(receipts, matches) if _may_retry(one)]
    if retried:
        pairs = zip(matches, match(people, retried), strict=True)
        matches = [first or second for first, second in pairs]
    for receipt in _unclaimed(receipts, matches):
        request.warnings.add("Hand-ins that match nobody on the list, so not exported", receipt.id)
    by_id = {grade.id: grade for grade in request.grades}
    return [
        _settled(person, [by_id[receipt.id] for receipt in own], request.warnings)
        for person, own in zip(people, matches, strict=True)
    ]


def _unclaimed(receipts: Sequence[Receipt], matches: Sequence[Sequence[Receipt]]) -> list[Receipt]:
    claimed: set[str] = set()
    for own in matches:
        claimed.update(receipt.id for receipt in own)
    return [receipt for receipt in receipts if receipt.id not in claimed]


def _may_retry(receipt: Receipt) -> bool:
    """Not by a clone's name, which may be another student's username at school."""
    if receipt.people_as_given is None:
        return False
    return bool(receipt.people_as_given) or not any(person.github for person in receipt.people)


def _settled(person: Person, grades: Sequence[Grade], warnings: Warnings) -> Grade | None:
    if not grades:
        warnings.add("No hand-in found, so left as they are", label(person))
    elif len(grades) > 1:
        ids = " and ".join(grade.id for grade in grades)
        warnings.add("Several hand-ins, so left as they are", f"{label(person)} has {ids}")
    elif grades[0].status == "error":
        warnings.add("A grader error, so left as they are; grade them again", grades[0].id)
    else:
        return grades[0]
    return None


def _named_by_id(id: str) -> Person:
    return Person(email=id) if "@" in id else Person(username=id)
