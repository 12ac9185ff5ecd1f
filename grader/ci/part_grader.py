"""Grades one hand-in for pytest: a part at a time, when it is first asked for, and only once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from grader.ci.outcomes import Outcome, outcomes_of
from grader.errors import GraderError, UserError
from grader.findings import PartRun
from grader.grading.hand_in import grade_here, read_work
from grader.grading.judging import Request
from grader.grading.planning import course_cache, plan_for, refuse_own_reference
from grader.intake.model import Receipt, Submission
from grader.language.loader import load_assignment
from grader.plan.model import Plan
from grader.runner.runner import Runner
from grader.spec.course import Location, course_secrets
from grader.spec.model import AssignmentSpec, Part, Test

# pytest-timeout stops a test by raising the last of these, wherever the test happens to be.
_FAILURES = (UserError, GraderError, pytest.fail.Exception)


class PartGrader:
    """Without a `submission` it grades the reference.

    No process outlives a call, however that ends. An error is remembered like a result, so that
    the next test does not wait for it again.
    """

    def __init__(self, location: Location, submission: Path | None) -> None:
        self._location = location
        self._path = submission
        self._runs: dict[str, PartRun] = {}
        self._outcomes: dict[str, list[Outcome] | str] = {}

    @cached_property
    def assignment(self) -> AssignmentSpec:
        return load_assignment(self._location)

    def prepare(self) -> tuple[Plan, Submission]:
        if isinstance(self._prepared, str):
            pytest.fail(self._prepared, pytrace=False)
        return self._prepared

    def tests_of(self, part: Part) -> Sequence[Test]:
        """Only the plan lists a suite's tests. If it cannot be made, the suite will say why."""
        if part.suite is None or isinstance(self._prepared, str):
            return part.tests
        plan, _ = self._prepared
        parts = {
            id: each for problem in plan.problems.values() for id, each in problem.parts.items()
        }
        return [replace(planned.test, place=part.place) for planned in parts[part.id].tests]

    def outcomes(self, part: str) -> list[Outcome]:
        if part not in self._outcomes:
            try:
                self._outcomes[part] = self._grade(part)
            except _FAILURES as error:
                self._outcomes[part] = _explain(error, f"judging `{part}`")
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
            return plan, read_work(self._path, self.assignment)
        except _FAILURES as error:
            return _explain(error, "working out the expected values")

    def _grade(self, part: str) -> list[Outcome]:
        plan, submission = self.prepare()
        request = Request(submission, (part,), self._runs)
        with Runner(course_secrets(self._location)) as runner:
            grade, judgement = grade_here(plan, runner, request)
        self._runs = judgement.runs
        return outcomes_of(grade, self._path or self._location.reference)


def _explain(error: BaseException, doing: str) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, GraderError):
        return f"The grader failed while {doing}. This says nothing of the work: {error}"
    return f"Stopped while {doing}, so there is no verdict: {error}"
