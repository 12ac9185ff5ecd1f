"""What a test is run on, and what is kept of the run."""

from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from grader.feedback.explain import Explainer
from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.plan.verdict import Mismatch
from grader.runner.messages import Raised, Result
from grader.runner.program import Program
from grader.runner.requests import Batch, Setup
from grader.runner.runner import Runner
from grader.runner.session import Session
from grader.spec.model import Part, Problem
from grader.worker.events import Event
from grader.worker.requests import Call

SomeEvent = TypeVar("SomeEvent", bound=Event)

_MOST_EVENTS = 20_000
# A failed test has shown enough after so many failures, or so many cases past its first.
_ENOUGH_FAILURES, _ENOUGH_FURTHER_CASES = 10, 40
_FEWEST_WORTH_SKIPPING = 10  # to leave a batch costs its process


@dataclass(frozen=True)
class PartUnderTest:
    """One part of one student's program, and the means to run it."""

    problem: Problem
    part: Part
    runner: Runner
    session: Session
    setup: Setup
    support: Support
    explainer: Explainer
    reference: Reference | None  # a handout has none
    tests: tuple[PlannedTest, ...] = ()  # all the part's, for a kind that runs several at once
    needs_every_case: bool = True  # False if the rest of a failed test cannot change the score
    # What a kind keeps from one of the part's tests to the next, under its tag.
    notes: dict[str, Any] = field(default_factory=dict, init=False, compare=False)

    @property
    def program(self) -> Program:
        return self.setup.program

    def observing(self, **changes: Any) -> "PartUnderTest":
        """The same work, with some fields of its `setup` changed."""
        return replace(self, setup=replace(self.setup, **changes))

    def run(
        self, batch: Batch, calls: Sequence[Call], familiar: Collection[bytes] = ()
    ) -> Generator[Result, None, None]:
        return self.session.run(self.setup, batch, calls, familiar)


@dataclass
class TestRun:
    """What came of one test's cases. Few mismatches are kept, since their values may be large."""

    __test__ = False  # not a class for pytest to collect

    planned: PlannedTest
    passed_cases: int = 0
    failed: list[Case] = field(default_factory=list)
    smallest: Mismatch | None = None
    halted: Mismatch | None = None  # the case that ended the test, if a limit did
    raised: Raised | None = None  # the first unwanted exception
    answered: bool = False  # some case came to an answer, right or wrong
    numbered_events: list[tuple[int, Event]] = field(default_factory=list)  # with its case's index
    behaviour: list[str] = field(default_factory=list)  # which cases failed, and how
    passed_before_failing: int = 0
    stopped_early: bool = False  # it had failed, and the rest of its cases were left out

    @property
    def cases_run(self) -> int:
        return self.passed_cases + len(self.failed)

    @property
    def has_shown_enough(self) -> bool:
        """Decided by counts, so that it is the same on every run."""
        if not self.failed or self.halted:
            return False
        if len(self.planned.cases) - self.cases_run < _FEWEST_WORTH_SKIPPING:
            return False
        further = self.cases_run - self.passed_before_failing
        return len(self.failed) >= _ENOUGH_FAILURES or further >= _ENOUGH_FURTHER_CASES

    @property
    def passed(self) -> bool:
        return self.passed_cases == len(self.planned.cases)

    @property
    def secret(self) -> bool:
        return self.planned.test.show == "secret"

    @property
    def events(self) -> Iterator[Event]:
        return (event for _, event in self.numbered_events)

    def add(self, miss: Mismatch | None, events: Sequence[Event] = ()) -> None:
        """Record the next case."""
        index = self.cases_run
        if events and len(self.numbered_events) < _MOST_EVENTS:
            self.numbered_events += [(index, event) for event in events]
        if miss is None:
            self.passed_cases += 1
            self.answered = True
            return
        if not self.failed:
            self.passed_before_failing = index
        self.behaviour.append(f"{index} {miss.about}")
        self.failed.append(miss.case)
        self.raised = self.raised or miss.actual.raised
        self.answered |= not (miss.actual.halted or miss.actual.raised)
        if miss.actual.halted:
            self.halted = miss
        if self.smallest is None or miss.case.size < self.smallest.case.size:
            self.smallest = miss

    def events_of(self, kind: type[SomeEvent]) -> Iterator[SomeEvent]:
        return (event for event in self.events if isinstance(event, kind))
