"""What each process has at hand to try solutions with."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from grader.findings import Findings, PartFindings
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.judge.part import JudgeContext
from grader.judge.starter import Starter
from grader.kinds.case_kind import CaseTest
from grader.kinds.part_under_test import PartUnderTest
from grader.plan.model import PartPlan, Plan, PlannedTest
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.runner.program import Sources
from grader.runner.runner import Runner
from grader.runner.session import Session
from grader.source.notebook import source_of
from grader.spec.course import Location, course_secrets
from grader.spec.model import Part, Problem
from grader.verify.model import State

Changed = Mapping[str, str]  # other texts for some of the reference's files


class TrialContext(ABC):
    """A subclass says where its runner comes from."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.parts = {
            part.id: (problem, part)
            for problem in plan.assignment.problems
            for part in problem.parts
            if not part.manual
        }
        self.further_cases: dict[str, PartPlan] = {}  # by part: its tests under other seeds
        self._judges: dict[bool, Judge] = {}
        self._opened = ExitStack()

    def close(self) -> None:
        self._opened.close()

    @cached_property
    def runner(self) -> Runner:
        return self._open_runner()

    @abstractmethod
    def _open_runner(self) -> Runner: ...

    @cached_property
    def reference(self) -> Reference:
        reference = Reference(self.runner, self.plan.assignment, self.plan.materials)
        self._opened.callback(reference.close)
        return reference

    @cached_property
    def support(self) -> Support:
        return self._opened.enter_context(Support(self.runner, self.plan.materials))

    def under_test(self, id: str, changed: Changed, session: Session) -> PartUnderTest:
        """A part of the reference, with some of its files changed."""
        problem, part = self.parts[id]
        program = self.sources(changed).program(self.file_of(problem), 3)
        starter = Starter(self.runner, self.plan)
        judging = JudgeContext(
            self.plan, self.runner, self.support, starter, self.reference, brief=True
        )
        return judging.under_test(problem, part, program, session)

    def case_tests(self, id: str) -> list[tuple[CaseTest, PlannedTest]]:
        """Those of a part's tests whose cases the reference has solved."""
        tests = self.planned(id).tests
        return [(each.test, each) for each in tests if isinstance(each.test, CaseTest)]

    def planned(self, id: str) -> PartPlan:
        return self.plan.problems[self.parts[id][0].name].parts[id]

    def has_reference(self, id: str) -> bool:
        return any(name in self.plan.materials.reference for name in self.parts[id][0].files)

    def file_of(self, problem: Problem) -> str:
        """Which of its right names the reference has for a problem's file."""
        return next(name for name in problem.files if name in self.plan.materials.reference)

    def text(self, file: str) -> str:
        return source_of(file, self.plan.materials.reference[file])

    def sources(self, changed: Changed) -> Sources:
        plan = self.plan
        return Sources(self.runner, plan.assignment, self._files(changed), plan.materials.provided)

    def verdicts(
        self, changed: Changed, parts: Collection[str], *, only_python3: bool = False
    ) -> tuple[PartFindings, ...]:
        """Judge the reference with some of its files changed, with no care for feedback."""
        if only_python3 not in self._judges:
            plan = self.plan
            if only_python3:
                plan = replace(plan, assignment=replace(plan.assignment, python=(3,)))
            judge = Judge(plan, self.runner, brief=True)
            self._judges[only_python3] = self._opened.enter_context(judge)
        return (
            self._judges[only_python3].judge(_submission(self._files(changed)), parts=parts).parts
        )

    def judge_in_full(self, files: Mapping[str, bytes]) -> Findings:
        with Judge(self.plan, self.runner) as judge:
            return judge.judge(_submission(files))

    def _files(self, changed: Changed) -> dict[str, bytes]:
        # The byte order mark overrules any coding line that a text still has.
        encoded = {file: text.encode("utf-8-sig") for file, text in changed.items()}
        return self.plan.materials.reference | encoded


class VerifyContext(TrialContext):
    """Starts its sandbox on first use, so that it can be sent to another process before that."""

    def __init__(self, location: Location, plan: Plan) -> None:
        super().__init__(plan)
        self.location = location

    def _open_runner(self) -> Runner:
        return self._opened.enter_context(Runner(course_secrets(self.location)))


def fault_state(*parts: Part) -> State:
    """A gap in the tests that a course already has is told of, but does not fail the spec."""
    are_suites = all(test.is_suite for part in parts for test in part.tests)
    return "warning" if are_suites else "failed"


def has_costly_violation(found: PartFindings) -> bool:
    return any(violation.cost for violation in found.violations)


def wins_all_tests(part: Part, found: PartFindings) -> bool:
    """Whether every test that bears on the part's points has passed."""
    all_count = part.all_or_nothing or not any(test.weight for test in found.tests)
    return all(test.verdict == "passed" for test in found.tests if test.weight or all_count)


def _submission(files: Mapping[str, bytes]) -> Submission:
    return Submission(Receipt("staff"), dict(files))
