"""Runs some pytest files against a program, one test at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.feedback.suites import Report, read_report
from grader.kinds.suite.arranging import OUTPUT
from grader.kinds.suite.assertions import compiled
from grader.runner.messages import Effect, Garbled, Result, read_raised
from grader.runner.program import SkippedStatement
from grader.runner.requests import Batch, Setup
from grader.runner.session import Session
from grader.spec.model import Limits
from grader.values.codec import encode
from grader.worker.events import Skipped, Starting
from grader.worker.requests import Call
from grader.worker.suites import COLLECT, LIST

PRELOAD = ("grader.worker.suites.pytest_driver",)

_NO_VARIABLES = encode({})
_NOTHING_NEW = frozenset({b"=[[null]]"})
_COLLECTING_STEPS = 20_000_000
_CRASHES_WHILE_COLLECTING = 3


@dataclass(frozen=True)
class Outcome:
    result: Result
    effect: Effect
    report: Report


class PytestRun:
    """The tests share one process, which no other run has used, until one of them brings it down.

    The program must be `arranged` with a `pytest.ini` and the course's `files`. `paths` are the
    test files: some of those, or else modules of the program.
    """

    def __init__(
        self,
        session: Session,
        setup: Setup,
        paths: Sequence[str],
        files: Mapping[str, bytes],
        limits: Limits,
        ignore: Sequence[str] = (),
    ) -> None:
        program = setup.program
        self._session = session
        self._setup = replace(setup, preload=(*setup.preload, *PRELOAD))
        options = {
            "paths": tuple(paths),
            "code": {path: compiled(files[path], path) for path in files if path.endswith(".py")},
            "modules": {name: path for name, (path, _) in program.modules.items()},
            "broken": {
                path: [name for fault in outline.faults for name in fault.names]
                for path, outline in program.outlines.items()
            },
            "ignore": tuple(ignore),
        }
        if limits.output == Limits.output:
            limits = replace(limits, output=OUTPUT)
        self._batch = Batch(
            "suite", limits, "pytest", options, imported=False, continues=True, keep_output=True
        )
        self._crashes = 0
        self._uncollectable: Result | None = None

    def list_tests(self) -> Outcome:
        """Its report has each test's key, id and line. Its effect says why, if there are none."""
        return self.run(LIST, _COLLECTING_STEPS)

    def run(self, key: str, steps: int, *, count: bool = False) -> Outcome:
        calls = [Call(_NO_VARIABLES, "", _COLLECTING_STEPS, COLLECT)]
        calls.append(Call(_NO_VARIABLES, "", steps, key))
        batch = replace(self._batch, count=count)
        while self._uncollectable is None:
            collected, *ran = self._session.run(self._setup, batch, calls, _NOTHING_NEW)
            self._note_skipped(collected)
            if ran:
                return _outcome(ran[0])
            if not self._skip_what_crashed(collected):
                self._uncollectable = collected
        return _outcome(self._uncollectable)

    def _note_skipped(self, collected: Result) -> None:
        program = self._setup.program
        for event in collected.events:
            if isinstance(event, Skipped) and program.has_line(event.file, event.line):
                try:
                    skipped = SkippedStatement(event.halted, read_raised(event.error))
                except Garbled:
                    continue
                program.skipped.setdefault((event.file, event.line), skipped)

    def _skip_what_crashed(self, collected: Result) -> bool:
        """Returns whether collecting is worth another try."""
        started = [event for event in collected.events if isinstance(event, Starting)]
        self._crashes += 1
        if collected.line or not started or self._crashes > _CRASHES_WHILE_COLLECTING:
            return False
        assert collected.halted
        place = started[-1].file, started[-1].line
        self._setup.program.skipped[place] = SkippedStatement(collected.halted.reason)
        self._session.close()  # a worker is told what to skip as it loads
        return True


def _outcome(result: Result) -> Outcome:
    effect = result.effects[-1]
    return Outcome(result, effect, read_report(effect))
