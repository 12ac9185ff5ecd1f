"""Decides whose grade is whose, and warns of everyone who is left without one."""

from collections.abc import Sequence
from dataclasses import replace

from grader.export.model import Target
from grader.export.warnings import Warnings
from grader.intake.model import Person, Receipt
from grader.intake.roster import match
from grader.scoring.model import Grade


def grades_of(
    people: Sequence[Person], grades: Sequence[Grade], target: Target, warnings: Warnings
) -> list[Grade | None]:
    """For each of `people`, the grade to export, if there is exactly one and it has a score."""
    by_id = {grade.id: grade for grade in grades}
    matches = match(people, (_as_known_to(target, grade.judged.receipt) for grade in grades))
    claimed = {receipt.id for receipts in matches for receipt in receipts}
    for grade in grades:
        if grade.id not in claimed:
            warnings.add("Hand-ins that match nobody on the list, so not exported", grade.id)
    return [
        _settled(person, [by_id[receipt.id] for receipt in receipts], warnings)
        for person, receipts in zip(people, matches, strict=True)
    ]


def addressed(
    grades: Sequence[Grade], roster: Sequence[Person], target: Target, warnings: Warnings
) -> list[tuple[Person, Grade]]:
    """With no sheet to fill in: each person and their grade, as the hand-ins or a roster tell."""
    if roster and any(grade.judged.receipt.system != target for grade in grades):
        people = [replace(person, system_id="") for person in roster]
        found = grades_of(people, grades, target, warnings)
    else:
        own: dict[Person, list[Grade]] = {}
        for grade in grades:
            for person in _as_known_to(target, grade.judged.receipt).people or _guess(grade.id):
                own.setdefault(person, []).append(grade)
        people = list(own)
        found = [_settled(person, theirs, warnings) for person, theirs in own.items()]
    return [(person, grade) for person, grade in zip(people, found, strict=True) if grade]


def label(person: Person) -> str:
    return person.username or person.email or person.name or person.student_id or person.system_id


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


def _as_known_to(target: Target, receipt: Receipt) -> Receipt:
    """One system's number for a student is someone else's in another."""
    if receipt.system == target:
        return receipt
    return replace(receipt, people=tuple(replace(one, system_id="") for one in receipt.people))


def _guess(id: str) -> tuple[Person]:
    return (Person(email=id) if "@" in id else Person(username=id),)
