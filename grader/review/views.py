"""Parts and grades as the data that the page draws. The page shows every string as text."""

from datetime import datetime
from fractions import Fraction
from typing import Any

from grader.marks.history import LostMark
from grader.marks.row import exactly
from grader.repairs import Repair
from grader.reports import wording
from grader.reports.view.files import Listings
from grader.reports.view.parts import part_outcome
from grader.reports.view.repairs import repair_view
from grader.scoring.marks import WITH_POINTS, Mark, StudentMarks, is_stale, work_digest
from grader.scoring.model import Deduction, Grade, PartGrade
from grader.scoring.points import number
from grader.scoring.policy import another_attempt_counts, deadline, extension_is_early, last_day
from grader.spec.model import Part
from grader.spec.policy import Policy
from grader.spec.times import find_zone

View = dict[str, Any]


def part_view(part: Part, model_answer: str) -> View:
    manual = None
    if part.manual:
        manual = {
            "kind": part.manual.answer,
            "question": part.manual.question,
            "optional": part.manual.optional,
            "model": model_answer,
        }
    return {
        "id": part.id,
        "title": part.title,
        "points": number(part.points),
        "bonus": part.bonus,
        "manual": manual,
    }


def student_view(grade: Grade, marks: StudentMarks, policy: Policy) -> View:
    findings, timezone = grade.judged.findings, policy.timezone
    terms = (policy, marks, grade.class_due)
    attempts = grade.judged.receipt.attempts
    return {
        "id": grade.id,
        "name": wording.names(grade),
        "status": grade.status,
        "reason": wording.printable(grade.reason),
        "score": _points(grade.score),
        "wouldEarn": _points(grade.would_earn),
        "waiting": number(grade.waiting),
        "late": grade.late,
        "regrade": another_attempt_counts(attempts, deadline(*terms), last_day(*terms)),
        "earlyExtension": extension_is_early(*terms),
        "time": _moment(grade.time, timezone),
        "due": _moment(grade.due, timezone),
        "work": work_digest(findings),
        "deductions": list(map(_deduction_view, grade.deductions)),
        "parts": {graded.part.id: _graded_view(graded, grade) for graded in grade.parts},
        "marks": [
            mark_view(mark) | {"stale": grade.status != "error" and is_stale(mark, findings)}
            for mark in marks.marks
        ],
    }


def mark_view(mark: Mark) -> View:
    """What the page sends back, to say which mark it means to replace or to restore."""
    return {
        "action": mark.action,
        "part": mark.part,
        "points": exactly(mark.points) if mark.action in WITH_POINTS else "",
        "comment": mark.comment,
        "time": mark.time.isoformat(" ", "seconds") if mark.time else "",
        "work": mark.work,
    }


def lost_view(lost: LostMark) -> View:
    return {"student": lost.student, "description": wording.printable(lost.description)}


def _graded_view(graded: PartGrade, grade: Grade) -> View:
    answer = graded.findings.answer
    return {
        "score": _points(graded.score),
        "outcome": part_outcome(graded),
        "deductions": list(map(_deduction_view, graded.deductions)),
        "answer": wording.printable(answer.text) if answer else "",
        "code": wording.printable(answer.code) if answer else "",
        "work": work_digest(grade.judged.findings, graded.part.id),
        "repair": _repair_view(graded.repair, grade) if graded.repair else None,
    }


def _repair_view(repair: Repair, grade: Grade) -> View:
    shown = repair_view(repair, Listings(grade.judged.findings.sources))
    return {
        "message": " ".join([shown.message.replace("`", ""), *shown.remarks[:1]]),
        "diff": [{"sign": line.sign, "code": wording.printable(line.code)} for line in shown.diff],
    }


def _deduction_view(deduction: Deduction) -> View:
    return {"kind": deduction.kind, "points": number(deduction.points), "reason": deduction.reason}


def _points(points: Fraction | None) -> float | None:
    return None if points is None else number(points)


def _moment(time: datetime | None, timezone: str) -> str:
    return f"{time.astimezone(find_zone(timezone)):%Y-%m-%d %H:%M}" if time else ""
