"""What one process keeps at hand while it repairs a class."""

from collections.abc import Sequence
from functools import cached_property

from grader.judge.judge import Judge
from grader.judge.part import JudgeContext
from grader.judge.starter import Starter
from grader.kinds.part_under_test import PartUnderTest
from grader.plan.model import Plan
from grader.repair.fresh_cases import FreshCases, fresh_cases
from grader.repair.solutions import Solution, Solutions
from grader.runner.program import Program
from grader.runner.runner import Runner
from grader.runner.session import Session
from grader.verify.context import TrialContext


class RepairContext(TrialContext):
    def __init__(self, plan: Plan, runner: Runner, solutions: Sequence[Solution]) -> None:
        super().__init__(plan)
        self._runner = runner
        self.solutions = Solutions(solutions)
        self._given = solutions
        self._fresh: dict[str, FreshCases] = {}

    def _open_runner(self) -> Runner:
        return self._runner

    @cached_property
    def starter(self) -> Starter:
        return Starter(self.runner, self.plan)

    @cached_property
    def judge(self) -> Judge:
        return self._opened.enter_context(Judge(self.plan, self.runner, brief=True))

    def fresh(self, id: str) -> FreshCases:
        if id not in self._fresh:
            right = [solution for solution in self._given if id in solution.parts]
            self._fresh[id] = fresh_cases(self, id, right)
        return self._fresh[id]

    def work_on(self, id: str, program: Program, session: Session) -> PartUnderTest:
        judging = JudgeContext(self.plan, self.runner, self.support, self.starter, None, brief=True)
        return judging.under_test(*self.parts[id], program, session)
