"""Grades the one hand-in of a platform's job, within the job's time."""

import contextlib
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError, UserError
from grader.grading.hand_in import grade_hand_in
from grader.grading.judging import Judgement, ReplaceableRunner, Request
from grader.intake.model import Submission
from grader.judge.judge import Judge
from grader.plan.model import Plan
from grader.plan.packages import require_packages
from grader.planner.stored import load_plan
from grader.platforms.budget import judge_within
from grader.platforms.memory import container_megabytes, fitted
from grader.platforms.model import PLAN_FILE
from grader.platforms.unconfined import answers_hidden
from grader.runner.runner import Runner
from grader.scoring.model import Grade
from grader.spec.model import AssignmentSpec

_WINDING_UP_SECONDS = 15


class _TimeUp(BaseException):
    """No `except Exception` on the way may swallow this."""


@dataclass(frozen=True)
class Job:
    bundle: Path  # unpacked
    seconds: int
    read: Callable[[AssignmentSpec], Submission]
    hidden: Sequence[Path]  # from students' code
    copies: Sequence[Path] = ()  # other files that hold the plan
    megabytes: int | None = None  # of the container, should it not tell


@dataclass(frozen=True)
class Finished:
    grade: Grade
    confinement: str
    shortfalls: Sequence[str]  # why it is no stronger


def run_job(job: Job) -> Finished:
    """A receipt here has no time, so the spec's deadline never applies: the platform's does."""
    end = time.monotonic() + job.seconds
    plan_file = job.bundle / PLAN_FILE
    with Runner(job.hidden) as runner, contextlib.ExitStack() as precautions:
        plan = load_plan(plan_file.read_bytes(), PLAN_FILE)
        try:
            require_packages(plan.assignment)
        except UserError as missing:
            raise SystemExit(f"For staff: {missing}") from None
        if megabytes := container_megabytes() or job.megabytes:
            plan = fitted(plan, megabytes)
        sandbox = runner.sandbox
        if sandbox.level == "none":
            answers = [plan_file, *job.copies]
            precautions.enter_context(answers_hidden(answers))
        return Finished(_grade(job, plan, runner, end), sandbox.level, sandbox.shortfalls)


def _grade(job: Job, plan: Plan, runner: Runner, end: float) -> Grade:
    # The judge watches its deadline only between results, so an alarm stands behind it.
    deadline = end - min(_WINDING_UP_SECONDS, job.seconds / 5)
    with contextlib.closing(ReplaceableRunner.starting_with(runner)) as replaceable:
        judging = _TimedJudging(plan, replaceable, deadline, end)
        with contextlib.suppress(_TimeUp):
            with _alarm(end):
                submission = job.read(plan.assignment)
            return grade_hand_in(plan.assignment, judging, Request(submission)).grade
    raise GraderError(f"Nothing could be judged within {job.seconds} seconds.")


@dataclass(frozen=True)
class _TimedJudging:
    """Gives the fullest findings that there was time for."""

    plan: Plan
    runner: ReplaceableRunner
    deadline: float
    end: float

    def judge(self, request: Request) -> Judgement:
        plan, fullest = self.plan, None
        # To choose between Python 2 and 3, any but a brief judge runs all the parts of a file.
        brief = len(plan.assignment.python) > 1
        try:
            with _alarm(self.end):
                runner = self.runner.get()
                with Judge(plan, runner) as whole, Judge(plan, runner, brief=brief) as by_part:
                    for findings in judge_within(whole, by_part, request.submission, self.deadline):
                        fullest = findings
        except GraderError:
            self.runner.close()  # the next try gets a new sandbox
            raise
        except _TimeUp:
            if fullest is None:
                raise
        assert fullest is not None
        return Judgement(fullest, lasting=False)


@contextlib.contextmanager
def _alarm(end: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _TimeUp

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, max(end - time.monotonic(), 0.001))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
