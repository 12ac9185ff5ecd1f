"""Looks for a smaller input that fails in the same way, without leaving the test's domain.

The search is greedy, and bounded by counts and not by time, so it ends alike on every run. It only
ever changes which example is shown.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.plan.verdict import BrokenValidator, Mismatch, mismatch
from grader.runner.session import Session
from grader.spec.model import Problem
from grader.values.codec import encode
from grader.values.simpler import simpler

_MOST_RUNS = 600
_MOST_PIECES = 400_000  # over all proposals, so that a huge input gets few of them
_AT_ONCE = 6
_REFERENCE_STEPS = 1_000_000


class Shrinker:
    def __init__(
        self,
        problem: Problem,
        planned: PlannedTest,
        session: Session,
        reference: Reference,
        support: Support,
    ) -> None:
        self._problem = problem
        self._planned = planned
        self._session = session
        self._reference = reference
        self._support = support
        self._tried: set[str] = set()
        self._runs = 0
        self._pieces = 0

    def shrink(self, miss: Mismatch) -> Mismatch:
        # Private variables were made to fit the case, and would not fit another.
        if not self._planned.test.domain or miss.case.private:
            return miss
        while smaller := self._step(miss):
            miss = smaller
        return miss

    def _step(self, miss: Mismatch) -> Mismatch | None:
        proposals = self._proposals(miss.case)
        while self._runs < _MOST_RUNS and (cases := tuple(islice(proposals, _AT_ONCE))):
            self._runs += len(cases)
            if found := [held for held in self._failures(cases) if _manner(held) == _manner(miss)]:
                self._tried -= {held.case.variables for held in found}  # they may yet be needed
                return found[0]
        return None

    def _proposals(self, case: Case) -> Iterator[Case]:
        test = self._planned.test
        for variables in simpler(case.scope()):
            self._pieces += len(case.variables) // 2
            if self._pieces > _MOST_PIECES:
                return
            if (key := encode(variables)) not in self._tried:
                self._tried.add(key)
                try:
                    if self._support.evaluate(test.domain, variables):
                        yield self._support.case(test, variables)
                except Exception:
                    continue  # an input that the domain cannot even look at lies outside it

    def _failures(self, cases: tuple[Case, ...]) -> list[Mismatch]:
        planned = replace(self._planned, cases=cases)
        solved = self._reference.solve(
            self._problem, planned, planned.batch, steps=_REFERENCE_STEPS
        )
        allowed = planned.test.raises.rpartition(".")[2]
        usable = [
            case
            for case, result in solved
            if not result.halted
            and ((raised := result.effects[0].raised) is None or allowed in raised.types)
        ]
        results = list(self._session.run(planned.batch, [planned.call(case) for case in usable]))
        if results and results[-1].halted:
            self._runs += _MOST_RUNS // 4  # each halt takes a whole budget of steps
        try:
            pairs = zip(usable, results, strict=False)
            return [miss for pair in pairs if (miss := mismatch(planned, *pair, self._support))]
        except BrokenValidator:
            return []


def _manner(miss: Mismatch) -> tuple[object, ...]:
    """A smaller input that fails in another way may show another bug."""
    raised = miss.actual.raised
    return miss.about, raised and raised.types[0], miss.actual.value is None
