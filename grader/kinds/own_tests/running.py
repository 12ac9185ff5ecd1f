"""Runs a student's test file once, from a clean start."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from grader.feedback.own_tests import FailedTest
from grader.kinds.suite.program_setup import arranged
from grader.kinds.suite.pytest_run import PytestOutcome, PytestRun
from grader.runner.messages import Effect, Halted
from grader.runner.program import Program
from grader.runner.requests import Answerer, Setup
from grader.runner.session import Session
from grader.spec.model import Limits, Problem
from grader.worker.forwarding import FORWARDED

SETTINGS = {"pytest.ini": b"[pytest]\n"}

_DRIVER = "grader.worker.forwarding.tests_driver"
_IN_PLACE_OF_THE_CODE = b"# The code under test runs in another process. Tests can only call it.\n"
_STEPS = 10_000_000  # for all the tests together
_MOST_TESTS = 5000
_TIMES_ONE_TEST = 12  # how many tests' processor time the whole file may take


@dataclass
class FileRun:
    passed: int = 0
    skipped: int = 0
    failed: list[FailedTest] = field(default_factory=list)


class _CleanRun(PytestRun):
    """It starts clean, even where another run has used the same program."""

    def forward(self, answer: Answerer, forwarding: Mapping[str, Any]) -> None:
        preload = (*self._setup.preload, _DRIVER)
        self._setup = replace(self._setup, answered=(FORWARDED,), answer=answer, preload=preload)
        options = {**self._batch.options, "forwarding": dict(forwarding)}
        self._batch = replace(self._batch, driver="own tests", options=options)

    def list_tests(self) -> PytestOutcome:
        self._batch = replace(self._batch, continues=False)
        listing = super().list_tests()
        self._batch = replace(self._batch, continues=True)
        return listing


class TestFile:
    __test__ = False  # not a class for pytest to collect

    def __init__(self, session: Session, setup: Setup, problem: Problem, limits: Limits) -> None:
        self.session, self.program, self.limits = session, setup.program, limits
        self._setup = setup
        self._problem = problem
        self._arranged: Program | None = None

    def run_beside(self, files: Mapping[str, bytes]) -> FileRun:
        """In one process with the student's other files, or with these in their place."""
        files = SETTINGS | dict(files)
        program = arranged(self.program, self._problem, files)
        return self._run_all(self._start(program, files), to_first_failure=False)

    def run_forwarded(self, answer: Answerer, forwarding: Mapping[str, Any]) -> FileRun:
        """Only the first run goes on after a failure, and has a say in the report's notes."""
        files = SETTINGS | {f"{forwarding['module']}.py": _IN_PLACE_OF_THE_CODE}
        is_first = self._arranged is None
        # Its loaded worker is kept, unless the last run has learnt to skip something.
        if self._arranged is None or self._arranged.skipped != self.program.skipped:
            program = arranged(self.program, self._problem, files)
            self._arranged = replace(program, skipped=dict(program.skipped))
        run = self._start(self._arranged, files)
        run.forward(answer, forwarding)
        ran = self._run_all(run, to_first_failure=not is_first)
        if is_first:
            self.program.skipped.update(self._arranged.skipped)
        return ran

    def _start(self, program: Program, files: Mapping[str, bytes]) -> _CleanRun:
        path = f"{next(iter(program.modules))}.py"
        setup = replace(self._setup, program=program)
        return _CleanRun(self.session, setup, [path], files, self.limits)

    def _run_all(self, run: PytestRun, *, to_first_failure: bool) -> FileRun:
        ran, listing = FileRun(), run.list_tests()
        if listing.effect.raised or listing.effect.halted:
            return FileRun(failed=[FailedTest("", listing.effect, listing.report.last_call)])
        steps = max(_STEPS, self.limits.steps)
        last_second = self.session.cpu_seconds + self.limits.seconds * _TIMES_ONE_TEST
        for key, id, line in listing.report.tests[:_MOST_TESTS]:
            name = id.partition("::")[2]
            if self.session.cpu_seconds > last_second:
                self.session.repeatable = False
                ran.failed.append(FailedTest(name, Effect(halted=Halted("time", [])), line=line))
                break
            outcome = run.run(key, max(steps, 1), count=True)
            steps -= max(outcome.result.steps, 0)
            effect, state = outcome.effect, outcome.report.state
            if effect.halted or state not in ("passed", "skipped", "xfailed"):
                ran.failed.append(FailedTest(name, effect, outcome.report.last_call, line))
                if effect.halted or to_first_failure:
                    break
            elif state == "passed":
                ran.passed += 1
            else:
                ran.skipped += 1
        return ran
