"""From findings, policy and marks to a grade."""

from datetime import datetime
from fractions import Fraction

from grader.findings import Failure, PartFindings, TestFindings
from grader.scoring.marks import NO_MARKS, StudentMarks
from grader.scoring.model import Deduction, Grade, Judged, PartGrade
from grader.scoring.parts import grade_part, staff_deductions
from grader.scoring.policy import Ruling, rule
from grader.spec.model import AssignmentSpec

_UNREAD = TestFindings(
    name="reading the hand-in",
    show="public",
    weight=Fraction(1),
    verdict="not run",
    failure=Failure("missing", "The hand-in could not be read, so nothing was tested."),
)


def score(
    assignment: AssignmentSpec,
    judged: Judged,
    marks: StudentMarks = NO_MARKS,
    *,
    due: datetime | None = None,
    enforce_policy: bool = True,
) -> Grade:
    """`due` replaces the spec's deadline. Without `enforce_policy`, any time and format will do."""
    receipt = judged.receipt
    ruling = rule(assignment.policy, receipt, marks, due) if enforce_policy else Ruling()
    if judged.error:
        return Grade(
            judged,
            assignment.name,
            assignment.title,
            "error",
            score=None,
            max_score=assignment.max_score,
            reason=judged.error,
            due=ruling.due,
            late=ruling.late,
            class_due=ruling.class_due,
        )

    parts = _grade_parts(assignment, judged, marks)
    total = sum((graded.score for graded in parts if graded.score), Fraction(0))
    deductions = staff_deductions(marks, "", total)
    total -= sum(deduction.points for deduction in deductions)
    if lost := total * ruling.late_share:
        deductions.append(Deduction("late", lost, ruling.late_reason))
        total -= lost

    # Waiving the format lets staff score by hand what could not be read.
    refusal = "" if marks.waives("waive format") else receipt.refusal
    rejection = refusal or ruling.rejection
    return Grade(
        judged,
        assignment.name,
        assignment.title,
        "rejected" if rejection else "graded",
        score=Fraction(0) if rejection else total,
        max_score=sum((each.part.points for each in parts if not each.part.bonus), Fraction(0)),
        parts=parts,
        deductions=tuple(deductions),
        reason=rejection,
        would_earn=total if rejection and not refusal else None,
        due=ruling.due,
        late=ruling.late,
        comment=marks.comment(),
        time=marks.time("handed in") or receipt.time,
        stale_mark=marks.stale(judged.findings),
        extended=ruling.due != ruling.class_due,
        class_due=ruling.class_due,
    )


def _grade_parts(
    assignment: AssignmentSpec, judged: Judged, marks: StudentMarks
) -> tuple[PartGrade, ...]:
    if judged.receipt.refusal:
        found = {part.id: PartFindings(part.id, tests=(_UNREAD,)) for part in assignment.parts}
    else:
        found = {findings.id: findings for findings in judged.findings.parts}
    return tuple(
        grade_part(assignment, part, found[part.id], judged.findings, marks)
        for part in assignment.parts
        if part.id in found
    )
