"""The score of one part: what it earned, less each cost in turn."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from grader.findings import Findings, PartFindings
from grader.scoring.marks import StudentMarks
from grader.scoring.model import Deduction, PartGrade
from grader.scoring.points import percent
from grader.spec.model import Assignment, Part

_Cost = tuple[Literal["design", "header", "renamed"], Fraction, str]


def grade_part(
    assignment: Assignment, part: Part, found: PartFindings, findings: Findings, marks: StudentMarks
) -> PartGrade:
    override = marks.find("override", part.id)
    earned = left = override.points if override else _earned(part, found, marks)
    deductions = []
    if left is not None:
        for kind, share, why in () if override else _costs(assignment, found, findings, marks):
            if lost := left * share:
                deductions.append(Deduction(kind, lost, f"{why}, which costs {percent(share)}."))
                left -= lost
        if deduction := staff_deduction(marks, part.id, left):
            deductions.append(deduction)
            left -= deduction.points
    return PartGrade(
        part,
        found,
        earned,
        score=left,
        deductions=tuple(deductions),
        comment=marks.comment(part.id),
        overridden=override is not None,
        stale_mark=marks.stale(findings, part.id),
    )


def staff_deduction(marks: StudentMarks, part: str, left: Fraction) -> Deduction | None:
    """Never takes more than is `left`."""
    mark = marks.find("deduct", part)
    return Deduction("staff", min(mark.points, left), mark.comment) if mark else None


def _earned(part: Part, found: PartFindings, marks: StudentMarks) -> Fraction | None:
    if part.manual is None:
        return part.points * found.share_earned(part)
    if mark := marks.find("mark", part.id):
        return mark.points
    answered = found.answer is not None and found.answer.text.strip()
    return None if answered and not part.manual.optional else Fraction(0)


def _costs(
    assignment: Assignment, found: PartFindings, findings: Findings, marks: StudentMarks
) -> Iterator[_Cost]:
    if found.violations and not marks.waives("waive design", found.id):
        yield "design", found.design_cost, "The required design was not followed"
    if (
        assignment.header
        and any(note.kind == "header" and note.file == found.file for note in findings.notes)
        and not marks.waives("waive header", found.id)
    ):
        yield "header", assignment.header.cost, "The file's header is incomplete"
    if found.renamed and not marks.waives("waive renamed", found.id):
        yield "renamed", assignment.policy.renamed, "The file's name was changed"
