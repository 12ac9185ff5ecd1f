"""Runs a failed case again, to find a better example or the line at fault."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from grader.feedback.explain import changes_its_input, fails_after_other_calls
from grader.feedback.shrink import Shrinker, Tried
from grader.findings import Failure
from grader.kinds.part_under_test import PartUnderTest
from grader.plan.case import Case, CaseRecipe
from grader.plan.model import PlannedTest
from grader.plan.support import Support
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect, Result
from grader.runner.requests import Batch
from grader.worker.events import Changed

_PROPOSAL_STEPS = 1_000_000  # for the reference
_PROPOSAL_SECONDS = 1.0


class Rerunnable(Protocol):
    @property
    def domain(self) -> str: ...

    def recipe(self, sources: Iterable[str]) -> CaseRecipe: ...

    def batch(self, planned: PlannedTest) -> Batch: ...

    def is_fit(self, planned: PlannedTest, effects: Sequence[Effect]) -> bool: ...

    def mismatch(
        self, planned: PlannedTest, case: Case, result: Result, support: Support
    ) -> Mismatch | None: ...

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure: ...


class Reruns:
    """Whatever is shown comes from the test's own run or from a clean start, never the search."""

    def __init__(self, test: Rerunnable, planned: PlannedTest, work: PartUnderTest) -> None:
        self._test = test
        self._planned = planned
        self._work = work
        self._recipe = test.recipe(statement.source for statement in planned.statements)
        self._clean = replace(test.batch(planned), continues=False)

    def best_example(self, miss: Mismatch) -> Failure:
        failure = self._explain(miss)
        if failure.kind not in ("wrong", "error"):
            return failure
        if self._run_alone(miss.case) is None:
            return failure if self._is_random() else fails_after_other_calls(failure)
        smaller = self.shrunk(miss)
        if smaller is not miss:
            failure = self._explain(smaller)
        if failure.kind == "wrong" and self._work.setup.unchanged:
            change = self.find_change(smaller.case)
            if change and self._work.program.has_line(change.file, change.line):
                return changes_its_input(
                    failure, self._work.program.line_name(change.line, change.file)
                )
        return failure

    def shrunk(self, miss: Mismatch) -> Mismatch:
        work, test = self._work, self._test
        if not (work.reference and test.domain) or self._planned.continues:
            return miss
        if miss.case.private:
            return miss  # those variables were made to fit the case, and would not fit another
        make_case = partial(work.support.case_within, self._recipe, test.domain)
        smaller = Shrinker(make_case, self._try).shrink(miss)
        if smaller is miss:
            return miss
        # Code that keeps state may fail a proposal only because of those before it.
        solved = self._solve([smaller.case], self._clean)
        again = self._run_alone(solved[0]) if solved else None
        return again or miss

    def find_change(self, case: Case) -> Changed | None:
        """Follow a case line by line, to where it changes one of its variables."""
        batch = replace(self._clean, trace_change=True)
        (result,) = self._work.run(batch, [self._planned.call(case)])
        return next((event for event in result.events if isinstance(event, Changed)), None)

    def _explain(self, miss: Mismatch) -> Failure:
        return self._test.explain(self._planned, miss, self._work)

    def _run_alone(self, case: Case) -> Mismatch | None:
        (result,) = self._work.run(self._clean, [self._planned.call(case)])
        return self._test.mismatch(self._planned, case, result, self._work.support)

    def _solve(self, cases: Sequence[Case], batch: Batch) -> list[Case]:
        work = self._work
        assert work.reference is not None
        solved = work.reference.solve(work.problem, cases, batch, steps=_PROPOSAL_STEPS)
        return [case for case, result in solved if self._test.is_fit(self._planned, result.effects)]

    def _try(self, proposals: Sequence[Case]) -> Tried:
        work, planned = self._work, self._planned
        limits = self._clean.limits
        limits = replace(limits, seconds=min(limits.seconds, _PROPOSAL_SECONDS))
        batch = replace(self._clean, limits=limits, continues=True, count=True)
        cases = self._solve(proposals, batch)
        before = work.session.cpu_seconds
        results = list(work.run(batch, [planned.call(case) for case in cases]))
        seconds = work.session.cpu_seconds - before
        if results and results[-1].halted and not results[-1].steps:
            seconds += limits.seconds  # its worker was lost, and with it the count
        found = [
            self._test.mismatch(planned, case, result, work.support)
            for case, result in zip(cases, results, strict=False)
        ]
        steps = sum(case.steps for case in cases) + sum(result.steps for result in results)
        return Tried([miss for miss in found if miss], steps, seconds)

    def _is_random(self) -> bool:
        return any("random" in outline.imports for outline in self._work.program.outlines.values())
