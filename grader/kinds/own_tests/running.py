"""Runs a student's test file once, from a clean start."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from grader.feedback.own_tests import FailedTest
from grader.kinds.suite.arranging import arranged
from grader.kinds.suite.pytest_run import PytestRun
from grader.runner.messages import Effect, Halted
from grader.runner.requests import Answerer, Setup
from grader.runner.session import Session
from grader.spec.model import Limits, Problem
from grader.worker.forwarding import FORWARDED

SETTINGS = {"pytest.ini": b"[pytest]\n"}

_DRIVER = "grader.worker.forwarding.tests_driver"
_STEPS = 10_000_000  # for all the tests together
_MOST_TESTS = 5000
_TIMES_ONE_TEST = 12  # how many tests' processor time the whole file may take


@dataclass
class FileRun:
    passed: int = 0
    skipped: int = 0
    failed: list[FailedTest] = field(default_factory=list)


class _ForwardedRun(PytestRun):
    def forward(self, answer: Answerer, forwarding: Mapping[str, Any]) -> None:
        preload = (*self._setup.preload, _DRIVER)
        self._setup = replace(self._setup, answered=(FORWARDED,), answer=answer, preload=preload)
        options = {**self._batch.options, "forwarding": dict(forwarding)}
        self._batch = replace(self._batch, driver="own tests", options=options)


@dataclass(frozen=True)
class TestFile:
    __test__ = False  # not a class for pytest to collect

    session: Session
    setup: Setup
    problem: Problem
    limits: Limits

    def run_beside(self, files: Mapping[str, bytes]) -> FileRun:
        """In one process with the student's other files, or with these in their place."""
        return self._run_all(self._start(files, is_first=True), to_first_failure=False)

    def run_forwarded(
        self, answer: Answerer, forwarding: Mapping[str, Any], *, is_first: bool
    ) -> FileRun:
        """Only the first run goes on after a failure, and has a say in the report's notes."""
        note = b"# The code under test runs in another process. Tests can only call it.\n"
        run = self._start({f"{forwarding['module']}.py": note}, is_first=is_first)
        run.forward(answer, forwarding)
        return self._run_all(run, to_first_failure=not is_first)

    def _start(self, files: Mapping[str, bytes], *, is_first: bool) -> _ForwardedRun:
        files = SETTINGS | dict(files)
        program = arranged(self.setup.program, self.problem, files)
        if not is_first:
            program = replace(program, skipped=dict(program.skipped))
        path = posixpath.basename(f"{next(iter(program.modules))}.py")
        setup = replace(self.setup, program=program)
        return _ForwardedRun(self.session, setup, [path], files, self.limits)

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
