"""Repairs hand-ins one after another, in a process of this machine or on a cluster's worker."""

from dataclasses import dataclass

from grader.findings import Findings
from grader.grading.judging import ReplaceableRunner
from grader.intake.model import Submission
from grader.plan.model import Plan
from grader.records import from_json, to_json
from grader.repair.context import RepairContext
from grader.repair.hand_in_repair import HandInRepairer
from grader.repair.solutions import Solution

NAME = f"{__name__}:RepairService"


@dataclass(frozen=True)
class RepairRequest:
    submission: Submission
    findings: Findings


@dataclass(frozen=True)
class RightSolutions:
    solutions: tuple[Solution, ...]


class RepairService:
    """From a `RepairRequest` to a `RepairedHandIn`, in JSON. `shared` is `RightSolutions`."""

    def __init__(self, plan: Plan, runner: ReplaceableRunner, shared: str) -> None:
        self._plan = plan
        self._runner = runner
        self._solutions = from_json(RightSolutions, shared).solutions
        self._context: RepairContext | None = None

    def answer(self, request: str) -> str:
        asked = from_json(RepairRequest, request)
        try:
            if self._context is None:
                self._context = RepairContext(self._plan, self._runner.get(), self._solutions)
            return to_json(HandInRepairer(self._context, asked.submission, asked.findings).mend())
        except BaseException:
            self.close()  # the next hand-in gets a new sandbox
            raise

    def close(self) -> None:
        context, self._context = self._context, None
        try:
            if context:
                context.close()
        finally:
            self._runner.close()
