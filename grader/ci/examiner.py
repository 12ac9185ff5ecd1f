"""Judges one hand-in for pytest: a part at a time, when it is first asked for, and only once."""

from functools import cached_property
from pathlib import Path

import pytest

from grader.ci.outcomes import Outcome, outcomes_of
from grader.errors import GraderError, UserError
from grader.findings import Findings
from grader.grading.planning import course_cache, plan_for, refuse_own_reference
from grader.intake.model import Receipt, Submission
from grader.intake.single import read_hand_in
from grader.judge.judge import Judge, Memo
from grader.language.loader import load_assignment
from grader.plan.model import Plan
from grader.runner.runner import Runner
from grader.scoring.model import Judged
from grader.scoring.score import score
from grader.spec.course import Location, course_secrets
from grader.spec.model import Assignment

# pytest-timeout stops a test by raising the last of these, wherever the test happens to be.
_SETBACKS = (UserError, GraderError, pytest.fail.Exception)


class Examiner:
    """Without a `submission` it judges the reference.

    No process outlives a call, however that ends. A setback is remembered like a result, so that
    the next test does not wait for it again.
    """

    def __init__(self, location: Location, submission: Path | None) -> None:
        self._location = location
        self._path = submission
        self._memo: Memo = {}
        self._outcomes: dict[str, list[Outcome] | str] = {}

    @cached_property
    def assignment(self) -> Assignment:
        return load_assignment(self._location)

    def prepare(self) -> tuple[Plan, Submission]:
        if isinstance(self._prepared, str):
            pytest.fail(self._prepared, pytrace=False)
        return self._prepared

    def outcomes(self, part: str) -> list[Outcome]:
        if part not in self._outcomes:
            try:
                self._outcomes[part] = self._judge(part)
            except _SETBACKS as setback:
                self._outcomes[part] = _account(setback, f"judging `{part}`")
        if isinstance(outcomes := self._outcomes[part], str):
            pytest.fail(outcomes, pytrace=False)
        return outcomes

    @cached_property
    def _prepared(self) -> tuple[Plan, Submission] | str:
        location = self._location
        try:
            with Runner(course_secrets(location)) as runner:
                plan = plan_for(location, self.assignment, runner, course_cache(location))
            if self._path is None:
                return plan, Submission(Receipt("reference"), plan.materials.reference)
            refuse_own_reference(self._path, location)
            return plan, read_hand_in(self._path, self.assignment)
        except _SETBACKS as setback:
            return _account(setback, "working out the expected values")

    def _judge(self, part: str) -> list[Outcome]:
        plan, submission = self.prepare()
        findings = Findings()
        if not submission.receipt.refusal:
            with Runner(course_secrets(self._location)) as runner, Judge(plan, runner) as judge:
                findings = judge.judge(submission, parts=[part], memo=self._memo)
        grade = score(self.assignment, Judged(submission.receipt, findings), enforce_policy=False)
        return outcomes_of(grade, self._path or self._location.reference)


def _account(setback: BaseException, doing: str) -> str:
    if isinstance(setback, UserError):
        return str(setback)
    if isinstance(setback, GraderError):
        return f"The grader failed while {doing}. This says nothing of the work: {setback}"
    return f"Stopped while {doing}, so there is no verdict: {setback}"
