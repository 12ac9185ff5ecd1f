"""Looks for a smaller input that fails in the same way, without leaving the test's domain.

The search is greedy, and bounded by counts, so it ends alike on every run. Processor time is the
backstop for work that counts no steps. The search only ever changes which example is shown.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.plan.case import Case
from grader.plan.support import BrokenValidator, SupportFault
from grader.plan.verdict import Mismatch
from grader.values.codec import encode
from grader.values.simpler import simpler

_MOST_RUNS = 600
_MOST_STEPS = 5_000_000
_MOST_SECONDS = 3.0
_MOST_PIECES = 400_000  # over all proposals, so that a huge input gets few of them
_AT_ONCE = 6


class Tried(NamedTuple):
    """What running some cases showed, and what it cost."""

    mismatches: list[Mismatch]
    steps: int
    seconds: float


class Shrinker:
    """`make_case` gives None for encoded variables that lie outside the domain."""

    def __init__(
        self,
        make_case: Callable[[str], Case | None],
        try_cases: Callable[[Sequence[Case]], Tried],
    ) -> None:
        self._make_case = make_case
        self._try_cases = try_cases
        self._proposed: set[str] = set()
        self._runs = self._steps = self._pieces = 0
        self._seconds = 0.0

    def shrink(self, miss: Mismatch) -> Mismatch:
        try:
            while smaller := self._step(miss):
                miss = smaller
        except (SupportFault, BrokenValidator):
            pass  # the author's code did not foresee some proposal, so what was found must do
        return miss

    def _step(self, miss: Mismatch) -> Mismatch | None:
        proposals = self._proposals(miss.case)
        while self._may_go_on() and (cases := list(islice(proposals, _AT_ONCE))):
            tried = self._try_cases(cases)
            self._runs += len(cases)
            self._steps += tried.steps
            self._seconds += tried.seconds
            alike = [found for found in tried.mismatches if _manner(found) == _manner(miss)]
            if alike:
                self._proposed -= {found.case.variables for found in alike}  # may yet be needed
                return alike[0]
        return None

    def _may_go_on(self) -> bool:
        within_counts = self._runs < _MOST_RUNS and self._steps < _MOST_STEPS
        return within_counts and self._seconds < _MOST_SECONDS

    def _proposals(self, case: Case) -> Iterator[Case]:
        for variables in simpler(case.scope()):
            self._pieces += (len(case.variables) + len(case.private)) // 2
            if self._pieces > _MOST_PIECES:
                return
            encoded = encode(variables)
            if encoded not in self._proposed:
                self._proposed.add(encoded)
                if proposal := self._make_case(encoded):
                    yield proposal


def _manner(miss: Mismatch) -> tuple[object, ...]:
    """A smaller input that fails in another way may show another bug."""
    raised = miss.actual.raised
    return miss.about, raised and raised.types[0], miss.actual.value is None
