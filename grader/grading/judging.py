"""What can judge a submission, and the way of doing so on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Protocol

from grader.errors import GraderError
from grader.findings import Findings, PartRun
from grader.intake.model import Submission
from grader.judge.judge import Judge
from grader.plan.model import Plan
from grader.runner.runner import Runner


@dataclass(frozen=True)
class Timing:
    """Kept out of the findings, which are the same on every run."""

    seconds: float = 0.0
    tests: tuple[tuple[str, str, float], ...] = ()  # a part's id, a test's name and its seconds


@dataclass(frozen=True)
class Request:
    submission: Submission
    parts: tuple[str, ...] | None = None  # None for all
    runs: dict[str, PartRun] = field(default_factory=dict)  # earlier ones, of this same submission


@dataclass(frozen=True)
class Judgement:
    findings: Findings = Findings()
    runs: dict[str, PartRun] = field(default_factory=dict)  # the request's, and the new ones
    timing: Timing | None = None  # None when nothing had to be run
    lasting: bool = True  # the same plan and submission would give these findings again


class Judging(Protocol):
    """This machine, a cluster, the cache in front of either, or a platform's job."""

    def judge(self, request: Request) -> Judgement: ...


class ReplaceableRunner:
    """Starts a sandbox on first use, and a new one after a fault, never at another `level`.

    Until its first use it can be sent to another process.
    """

    def __init__(self, hidden: Sequence[Path], level: str, borrowed: Runner | None = None) -> None:
        self._hidden = hidden
        self._level = level
        self._borrowed = borrowed
        self._own: Runner | None = None

    @classmethod
    def starting_with(cls, runner: Runner) -> "ReplaceableRunner":
        """The caller still has to close `runner`."""
        return cls(runner.hidden, runner.sandbox.level, runner)

    def get(self) -> Runner:
        if self._borrowed:
            return self._borrowed
        self._own = self._own or Runner(self._hidden)
        if self._own.sandbox.level != self._level:
            raise GraderError(f"Confinement fell from {self._level} to {self._own.sandbox.level}.")
        return self._own

    def close(self) -> None:
        own, self._own, self._borrowed = self._own, None, None
        if own:
            own.close()


class LocalJudging:
    def __init__(self, plan: Plan, runner: ReplaceableRunner) -> None:
        self._plan = plan
        self._runner = runner
        self._judge: Judge | None = None

    def judge(self, request: Request) -> Judgement:
        runs = dict(request.runs)
        timings: dict[tuple[str, str], float] = {}
        try:
            self._judge = self._judge or Judge(self._plan, self._runner.get())
            start = monotonic()
            findings = self._judge.judge(
                request.submission, parts=request.parts, memo=runs, timings=timings
            )
        except BaseException:
            self.close()  # the next try gets a new sandbox
            raise
        tests = tuple((part, test, seconds) for (part, test), seconds in timings.items())
        timing = Timing(monotonic() - start, tests)
        if self._judge.has_read_unplanned_files:  # no cache could tell when they change
            return Judgement(findings, request.runs, timing, lasting=False)
        return Judgement(findings, runs, timing, lasting=findings.repeatable)

    def close(self) -> None:
        judge, self._judge = self._judge, None
        try:
            if judge:
                judge.close()
        finally:
            self._runner.close()
