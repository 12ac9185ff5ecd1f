"""Every case of an assignment with its expected outcome. Plain records, so a plan can travel."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property

from grader.plan.case import Case
from grader.records import to_json
from grader.spec.model import AssignmentSpec, Compare, Limits, Materials, Test
from grader.values.codec import encode
from grader.worker.meter import HUGE
from grader.worker.requests import Call
from grader.worker.variables import quickest_form

_PLACE = re.compile(r'"place":\{"file":"(?:[^"\\]|\\.)*","line":\d+\}')
_STEPS_PER_CHARACTER, _MOST_STEPS_FOR_SIZE = 40, 50_000_000
_SCRIPT_STEPS = 3_000_000  # its one budget is also that of all its top-level work


@dataclass(frozen=True)
class Statement:
    source: str
    compare: Compare = "value"
    as_repr: bool = False  # a transcript shows a value that is no literal


@dataclass(frozen=True)
class PlannedTest:
    test: Test
    statements: tuple[Statement, ...]
    cases: tuple[Case, ...]
    continues: bool = False  # it leans on what the part's earlier tests left behind

    @cached_property
    def calls(self) -> list[Call]:
        return [self.call(case) for case in self.cases]

    @cached_property
    def expected_lines(self) -> frozenset[bytes]:
        return frozenset(case.expected.encode("ascii") for case in self.cases)

    @cached_property
    def is_small(self) -> bool:
        """Whether its cases are solved, and none of them gives or wants a huge value."""
        return all(case.expected and _size(case) < HUGE for case in self.cases)

    def call(self, case: Case) -> Call:
        limits = self.test.limits
        budget = max(limits.steps, limits.slowdown * case.steps)
        if (limits.steps, limits.slowdown) == (Limits.steps, Limits.slowdown):
            budget = max(budget, _steps_for_size(case), _SCRIPT_STEPS if self.test.script else 0)
        # A script is told only its inputs, and the variables behind them may hold the answer.
        variables = encode({}) if self.test.script else quickest_form(case.variables)
        return Call(variables, case.typed, budget, case.given)


@dataclass(frozen=True)
class PartPlan:
    tests: tuple[PlannedTest, ...] = ()
    probe: PlannedTest | None = None
    to_write: tuple[str, ...] = ()  # the part's functions that the starter leaves to the student
    for_rules: dict[str, PlannedTest] = field(default_factory=dict)  # by the rule's tag


@dataclass(frozen=True)
class ProblemPlan:
    digest: str  # of all that decides how this problem is judged
    parts: dict[str, PartPlan] = field(default_factory=dict)
    files_read: tuple[str, ...] = ()  # by support.py, as the digests that went into `digest`


@dataclass(frozen=True)
class Plan:
    """Without a reference in its materials, judging goes without shrinking and follow-through."""

    assignment: AssignmentSpec
    materials: Materials
    problems: dict[str, ProblemPlan]

    @cached_property
    def files_read(self) -> set[str]:
        return {file for problem in self.problems.values() for file in problem.files_read}

    @cached_property
    def digest(self) -> str:
        assignment = self.assignment
        return digest_of(assignment.header, [problem.digest for problem in self.problems.values()])


def _steps_for_size(case: Case) -> int:
    """The reference may do in one call of `sorted` what a student must do item by item."""
    return min(_STEPS_PER_CHARACTER * _size(case), _MOST_STEPS_FOR_SIZE)


def _size(case: Case) -> int:
    given = len(case.variables) + len(case.typed) + len(case.given)
    answer = len(case.expected) - case.expected.count(" ")  # a handout's has more spaces
    return max(given, answer)


def digest_of(*records: object) -> str:
    """Where a test stands in its file is left out, since it changes no finding."""
    return hashlib.sha256(_PLACE.sub("", to_json(records)).encode("ascii")).hexdigest()[:32]
