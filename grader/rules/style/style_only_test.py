"""The one test of a part that is only about style. That part's rule decides it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.errors import Place
from grader.findings import Failure
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.planning import Planning
from grader.kinds.protocol import TestKind
from grader.kinds.written_keys import WrittenTest
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.spec.shapes import Key


@dataclass(frozen=True)
class OwnWork(TestKind):
    """It has no key and no cases, and runs no code."""

    TAG = "own work"
    KEYS: ClassVar[dict[str, Key]] = {}

    @property
    def needs_reference(self) -> bool:
        return False

    @classmethod
    def read(cls, written: WrittenTest) -> "OwnWork":
        return cls("has code of your own", written.fields.place, show="public")

    def default_name(self) -> str:
        return self.name

    def plan(self, planning: Planning) -> Iterable[PlannedTest]:
        return [PlannedTest(self, (), ())]

    def run(self, planned: PlannedTest, work: PartUnderTest, *, to_first_failure: bool) -> TestRun:
        return TestRun(planned)

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        raise AssertionError("a test with no cases has no mismatch")

    def for_handout(self, planned: PlannedTest) -> PlannedTest:
        return replace(planned, test=replace(self, place=Place("", 0)))
