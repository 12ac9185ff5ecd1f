"""A closer look at a few cases: what functions are given and make, and whether that matters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grader.kinds.case_kind import case_test
from grader.kinds.part_under_test import PartUnderTest, SomeEvent
from grader.plan.case import Case
from grader.plan.display import call_text
from grader.plan.model import PlannedTest
from grader.values.codec import decode
from grader.values.display import literal
from grader.worker.events import Event, Forced
from grader.worker.requests import Products

BULKY = 80  # characters, beyond which a message names a value and does not spell it out


class ProbedCase(NamedTuple):
    case: Case
    events: list[Event]

    def events_of(self, kind: type[SomeEvent]) -> list[SomeEvent]:
        return [event for event in self.events if isinstance(event, kind)]

    def wanted(self, expression: str) -> Any:
        return decode(self.case.wanted)[expression]


class Probe:
    """Only cases that come out right count, so that one bug is not also a broken rule.

    `tolerated` are wrong helpers over which the part is right all the same. They may take other
    arguments than they should, which has already cost their own parts.
    """

    def __init__(
        self, planned: PlannedTest, work: PartUnderTest, tolerated: tuple[str, ...]
    ) -> None:
        self.planned = planned
        self.tolerated = tolerated
        self._work = work.observing(unchanged=False)
        self._observed: dict[Products, list[ProbedCase]] = {}

    def observed(self, products: Products = "") -> list[ProbedCase]:
        if products not in self._observed:
            self._observed[products] = self._passing(self._work, self.planned.cases, products)
        return self._observed[products]

    def is_heeded(self, function: str, products: Products = "") -> bool:
        """Change the function's answers. If all still comes out right, nothing depends on them."""
        work, cases = self._work, [probed.case for probed in self.observed(products)]
        if products == "all":  # a number or a string can be changed only on its way out
            work = work.observing(helpers=(*work.setup.helpers, function))
        unmoved = self._passing(work, cases, products, forced=function)
        could_change = any(probed.events_of(Forced) for probed in unmoved)
        return len(unmoved) < len(cases) or not could_change

    def example(self, probed: ProbedCase) -> str:
        variables = probed.case.scope()
        bulky = [name for name, value in variables.items() if len(literal(value)) > BULKY]
        return f"For `{call_text(self.planned.statements[0].source, probed.case, bulky)}`,"

    def _passing(
        self, work: PartUnderTest, cases: Sequence[Case], products: Products, forced: str = ""
    ) -> list[ProbedCase]:
        planned, test = self.planned, case_test(self.planned.test)
        batch = replace(test.batch(planned), probe=True, products=products, forced=forced)
        results = list(work.run(batch, [planned.call(case) for case in cases]))
        return [
            ProbedCase(case, result.events)
            for case, result in zip(cases, results, strict=False)
            if test.mismatch(planned, case, result, work.support) is None
        ]
