"""The score of one part: what it earned, less each cost in turn."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from grader.findings import Findings, PartFindings
from grader.scoring.marks import Mark, StudentMarks
from grader.scoring.model import Deduction, PartGrade
from grader.scoring.points import display, percent
from grader.spec.model import AssignmentSpec, Part

_Cost = tuple[Literal["design", "header", "renamed"], Fraction, str]


def grade_part(
    assignment: AssignmentSpec,
    part: Part,
    found: PartFindings,
    findings: Findings,
    marks: StudentMarks,
) -> PartGrade:
    override = marks.find("override", part.id)
    earned = left = override.points if override else _earned(part, found, marks)
    deductions = []
    comments = [marks.comment(part.id)]
    if left is None:
        comments += map(_deduction_to_come, marks.deductions(part.id))
    else:
        for kind, share, why in () if override else _costs(assignment, found, findings, marks):
            if lost := left * share:
                deductions.append(Deduction(kind, lost, f"{why}, which costs {percent(share)}."))
                left -= lost
        for deduction in staff_deductions(marks, part.id, left):
            deductions.append(deduction)
            left -= deduction.points
    return PartGrade(
        part,
        found,
        earned,
        score=left,
        deductions=tuple(deductions),
        comment="\n".join(filter(None, comments)),
        overridden=override is not None,
        stale_mark=marks.stale(findings, part.id),
    )


def staff_deductions(marks: StudentMarks, part: str, left: Fraction) -> list[Deduction]:
    """Together they never take more than is `left`."""
    deductions = []
    for mark in marks.deductions(part):
        taken = min(mark.points, left)
        deductions.append(Deduction("staff", taken, mark.comment))
        left -= taken
    return deductions


def _deduction_to_come(mark: Mark) -> str:
    points = "1 point" if mark.points == 1 else f"{display(mark.points)} points"
    return f"{points} will be taken off once this part is marked: {mark.comment}"


def _earned(part: Part, found: PartFindings, marks: StudentMarks) -> Fraction | None:
    if part.manual is None:
        return part.points * found.share_earned(part)
    if mark := marks.find("mark", part.id):
        return mark.points
    answered = found.answer is not None and found.answer.text.strip()
    return None if answered and not part.manual.optional else Fraction(0)


def _costs(
    assignment: AssignmentSpec, found: PartFindings, findings: Findings, marks: StudentMarks
) -> Iterator[_Cost]:
    if found.violations and not marks.waives("waive design", found.id):
        is_style = max(found.violations, key=lambda violation: violation.cost).rule == "style"
        why = "The code has faults of style" if is_style else "The required design was not followed"
        yield "design", found.design_cost, why
    if (
        assignment.header
        and any(note.kind == "header" and note.file == found.file for note in findings.notes)
        and not marks.waives("waive header", found.id)
    ):
        yield "header", assignment.header.cost, "The file's header is incomplete"
    if found.renamed and not marks.waives("waive renamed", found.id):
        yield "renamed", assignment.policy.renamed, "The file's name was changed"
