"""The one function that grades one hand-in. Every command, the API and the bundles call it."""

import contextlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError, UserError
from grader.grading.judging import Judgement, Judging, LocalJudging, ReplaceableRunner, Request
from grader.intake.model import Submission
from grader.intake.single import read_hand_in
from grader.plan.model import Plan
from grader.runner.runner import Runner
from grader.scoring.model import Grade, Judged
from grader.scoring.score import score
from grader.spec.model import AssignmentSpec


class Graded(NamedTuple):
    grade: Grade
    judgement: Judgement


def grade_hand_in(
    assignment: AssignmentSpec, judging: Judging, request: Request, *, try_again: bool = True
) -> Graded:
    """The grade under the spec's policy, before any marks from staff.

    A fault of the grader or the machine gets a second try, and then raises GraderError. A caller
    that has a better moment for that try turns `try_again` off.
    """
    _check_parts(assignment, request.parts)
    receipt = request.submission.receipt
    try:
        judgement = Judgement() if receipt.refusal else judging.judge(request)
    except GraderError:
        if not try_again:
            raise
        judgement = judging.judge(request)
    return Graded(score(assignment, Judged(receipt, judgement.findings)), judgement)


def grade_here(plan: Plan, runner: Runner, request: Request) -> Graded:
    """`grade_hand_in`, in a sandbox that is open already."""
    judging = LocalJudging(plan, ReplaceableRunner.starting_with(runner))
    with contextlib.closing(judging):
        return grade_hand_in(plan.assignment, judging, request)


def grade_path(
    plan: Plan, runner: Runner, path: Path, parts: Collection[str] | None = None
) -> Grade:
    request = Request(read_work(path, plan.assignment), tuple(parts) if parts else None)
    return grade_here(plan, runner, request).grade


def read_work(path: Path, assignment: AssignmentSpec) -> Submission:
    """Work that someone wants checked. It has no time, so it is never late.

    A loose file is work in progress. It counts as lying in a folder, which `accept` always allows.
    """
    work = read_hand_in(path, assignment)
    if work.receipt.form == "file":
        return replace(work, receipt=replace(work.receipt, form="folder"))
    return work


def _check_parts(assignment: AssignmentSpec, ids: Collection[str] | None) -> None:
    known = [part.id for part in assignment.parts]
    for id in ids or ():
        if id not in known:
            raise UserError(f"{assignment.name} has no part {id!r}. Its parts: {', '.join(known)}.")
