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
        index = self.passed_cases + len(self.failed)
        if events and len(self.numbered_events) < _MOST_EVENTS:
            self.numbered_events += [(index, event) for event in events]
        if miss is None:
            self.passed_cases += 1
            self.answered = True
            return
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
