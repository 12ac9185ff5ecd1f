"""Grades one hand-in, with no deadline and no marks: what a student or a test wants to know."""

from collections.abc import Collection
from pathlib import Path

from grader.errors import UserError
from grader.findings import Findings
from grader.intake.model import Submission
from grader.intake.single import read_hand_in
from grader.judge.judge import Judge
from grader.plan.model import Plan
from grader.runner.runner import Runner
from grader.scoring.model import Grade, Judged
from grader.scoring.score import score
from grader.spec.model import Assignment


def grade_one(
    plan: Plan, runner: Runner, path: Path, parts: Collection[str] | None = None
) -> Grade:
    submission = read_hand_in(path, plan.assignment)
    return score_one(plan.assignment, judge_one(plan, runner, submission, parts))


def judge_one(
    plan: Plan, runner: Runner, submission: Submission, parts: Collection[str] | None
) -> Judged:
    assignment = plan.assignment
    known = [part.id for part in assignment.parts]
    for id in parts or ():
        if id not in known:
            raise UserError(f"{assignment.name} has no part {id!r}. Its parts: {', '.join(known)}.")
    findings = Findings()
    if not submission.receipt.refusal:
        with Judge(plan, runner) as judge:
            findings = judge.judge(submission, parts=parts or None)
    return Judged(submission.receipt, findings)


def score_one(assignment: Assignment, judged: Judged) -> Grade:
    """Only an archive is held to the accepted formats: a file or a folder is work in progress."""
    # Nothing here is ever late, since a hand-in that is read on its own has no time.
    return score(assignment, judged, enforce_policy=judged.receipt.form in ("zip", "tar"))
