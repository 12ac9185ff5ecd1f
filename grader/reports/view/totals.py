"""Points as they are shown, rounded so that a reader's own sums come out right."""

from collections.abc import Sequence
from fractions import Fraction

from grader.reports.view.model import Adjustment, DeductionView
from grader.scoring.model import Deduction, Grade, PartGrade
from grader.scoring.points import is_round, rounded

ROUNDING = "Rounding"

_LABELS = {"late": "Late", "staff": "From the staff"}


def part_deductions(graded: PartGrade) -> tuple[DeductionView, ...]:
    return _deductions(graded.earned or Fraction(0), graded.deductions) if graded.deductions else ()


def total_deductions(grade: Grade) -> tuple[DeductionView, ...]:
    return _deductions(_subtotal(grade), grade.deductions) if grade.deductions else ()


def adjustments(grade: Grade) -> tuple[Adjustment, ...]:
    """Together with the parts' rounded scores, these make the rounded total."""
    lines = []
    scores = [graded.score for graded in grade.parts if graded.score]
    errors = [rounded(score) - score for score in scores if not is_round(score)]
    if not errors and not grade.deductions and grade.status != "rejected":
        return ()
    exact = _subtotal(grade)
    left, shown = rounded(exact), exact + sum(errors)
    if left != shown:
        reason = "The total is worked out from the parts' exact points."
        lines.append(Adjustment(ROUNDING, left - shown, reason))
    for deduction in total_deductions(grade):
        label = _LABELS.get(deduction.kind, "Penalty")
        lines.append(Adjustment(label, -deduction.points, deduction.reason))
        left -= deduction.points
    if grade.status == "rejected" and left:
        lines.append(Adjustment("Not accepted", -left, "Work that is not accepted earns nothing."))
    return tuple(lines)


def _subtotal(grade: Grade) -> Fraction:
    return sum((graded.score for graded in grade.parts if graded.score), Fraction(0))


def _deductions(before: Fraction, deductions: Sequence[Deduction]) -> tuple[DeductionView, ...]:
    """Where rounding would spoil the sum, one gives way: 6.75 less 0.675 is 6.08, so 0.67."""
    amounts = [rounded(deduction.points) for deduction in deductions]
    after = before - sum(deduction.points for deduction in deductions)
    if gap := rounded(before) - rounded(after) - sum(amounts):
        errors = [abs(rounded(deduction.points) - deduction.points) for deduction in deductions]
        amounts[errors.index(max(errors))] += gap
    return tuple(
        DeductionView(deduction.kind, amount, deduction.reason)
        for deduction, amount in zip(deductions, amounts, strict=True)
    )
