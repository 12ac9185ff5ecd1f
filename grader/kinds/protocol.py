"""What a kind of test knows: its keys, how to plan, run and explain it, and its handout."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from grader.findings import Failure, TestFindings
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.planning import Planning
from grader.kinds.written_keys import WrittenTest
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.spec.model import Test
from grader.spec.shapes import Key


@dataclass(frozen=True)
class TestKind(Test, ABC):
    """A subclass is one kind, and its instances are tests. `TAG` is the key that marks it."""

    KEYS: ClassVar[dict[str, Key]]  # besides those that every test has
    INHERITED: ClassVar[tuple[str, ...]] = ()  # those of them that a part may give its tests
    SHARED: ClassVar[tuple[str, ...]] = ()  # those that a problem or the assignment may give too

    @classmethod
    @abstractmethod
    def read(cls, written: WrittenTest) -> "TestKind | None":
        """Build a test from its keys. Refuse those that make no sense, and then it may be None."""

    @abstractmethod
    def default_name(self) -> str: ...

    def needs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The student's names that the test uses, and those of them that it calls."""
        return (), ()

    @abstractmethod
    def plan(self, planning: Planning) -> Iterable[PlannedTest]:
        """Work out the cases and what is expected of them. Raises Refused."""

    @abstractmethod
    def run(self, planned: PlannedTest, work: PartUnderTest, *, to_first_failure: bool) -> TestRun:
        """Only a positive answer passes."""

    @abstractmethod
    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        """Say what went wrong, without running the student's code again."""

    def best_example(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        """For the failure that leads a part's feedback, which is worth more runs."""
        return self.explain(planned, miss, work)

    def example_rank(self, planned: PlannedTest, miss: Mismatch) -> tuple[bool, int]:
        """Of a part's failures, the lowest leads its feedback."""
        return True, 0

    @abstractmethod
    def for_handout(self, planned: PlannedTest) -> PlannedTest:
        """Only what students need to run this public test."""

    def handed_out(self, public: Sequence[PlannedTest]) -> Iterable["TestKind"]:
        """What stands for it in a handout's spec, given those of its tests that are public."""
        return [kind_of(self.for_handout(planned).test) for planned in public]

    def support_needed(self) -> set[str]:
        """The names of support.py that must go into the handout with it."""
        return set()

    def remarks(self) -> Iterable[str]:
        """What `verify` should tell the author, though there is nothing in it to mend."""
        return ()

    def cautions(self, planned: PlannedTest, planning: Planning) -> Iterable[str]:
        """What `verify` should warn the author of."""
        return ()


def kind_of(test: Test) -> TestKind:
    """Records hold a test by its base class, since they lie below the kinds."""
    assert isinstance(test, TestKind)
    return test


def findings_of(
    planned: PlannedTest, failure: Failure | None = None, failed_cases: int = 0
) -> TestFindings:
    """A test passes if it has no failure."""
    test, cases = planned.test, len(planned.cases)
    if failure is None:
        return TestFindings(test.name, test.show, test.weight, "passed", cases)
    return TestFindings(
        test.name, test.show, test.weight, "failed", cases, failed_cases, failure, test.hint
    )
