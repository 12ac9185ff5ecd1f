"""Runs some pytest files against a program, one test at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.feedback.suites import Report, read_report
from grader.kinds.suite.assertions import compiled
from grader.kinds.suite.program_setup import OUTPUT
from grader.runner.messages import Effect, Garbled, Result, read_raised
from grader.runner.program import Program, SkippedStatement
from grader.runner.requests import Batch, Setup
from grader.runner.session import OutOfTime, Session
from grader.spec.model import Limits
from grader.values.codec import encode
from grader.worker.events import Skipped, Starting
from grader.worker.requests import Call
from grader.worker.suites import COLLECT, LIST, OPTIONAL_FEATURES, PASSED

PRELOAD = ("grader.worker.suites.pytest_driver",)

_NO_VARIABLES = encode({})
_PASSED_LINE, _PASSED_REPORT = f"=[[{encode(PASSED)}]]".encode("ascii"), Report("passed")
_FAMILIAR = frozenset({b"=[[null]]", _PASSED_LINE})
_NEEDS_PLUGINS = re.compile(OPTIONAL_FEATURES.encode("ascii"))
_COLLECTING_STEPS = 20_000_000
_CRASHES_WHILE_COLLECTING = 3


@dataclass(frozen=True)
class PytestOutcome:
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
            "plain": _is_plain(files, program),
        }
        if limits.output == Limits.output:
            limits = replace(limits, output=OUTPUT)
        self._batch = Batch(
            "suite", limits, "pytest", options, imported=False, continues=True, keep_output=True
        )
        self._crashes = 0
        self._uncollectable: Result | None = None

    def list_tests(self) -> PytestOutcome:
        """Its report has each test's key, id and line. Its effect says why, if there are none."""
        return self.run(LIST, _COLLECTING_STEPS)

    def run(self, key: str, steps: int, *, count: bool = False) -> PytestOutcome:
        return next(self.run_each([(key, steps)], count=count))

    def run_each(
        self, tests: Sequence[tuple[str, int]], *, count: bool = False
    ) -> Iterator[PytestOutcome]:
        """For keys with their steps: an outcome for each, or for each up to one that is halted."""
        calls = [Call(_NO_VARIABLES, "", _COLLECTING_STEPS, COLLECT)]
        calls += [Call(_NO_VARIABLES, "", steps, key) for key, steps in tests]
        batch = replace(self._batch, count=count)
        while self._uncollectable is None:
            results: list[Result] = []
            try:
                results.extend(self._session.run(self._setup, batch, calls, _FAMILIAR))
            except OutOfTime:
                yield from map(_outcome, results[1:])
                raise
            collected, *ran = results
            self._note_skipped(collected)
            if ran:
                yield from map(_outcome, ran)
                return
            if not self._skip_what_crashed(collected):
                self._uncollectable = collected
        yield _outcome(self._uncollectable)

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


def _is_plain(files: Mapping[str, bytes], program: Program) -> bool:
    if any(path.endswith(("conftest.py", "pytest.ini")) for path in files):
        return False
    modules = [data for path, data in program.scratch.items() if path.endswith(".py")]
    return not any(map(_NEEDS_PLUGINS.search, modules))


def _outcome(result: Result) -> PytestOutcome:
    if result.line == _PASSED_LINE:
        return PytestOutcome(result, Effect(PASSED), _PASSED_REPORT)
    effect = result.effects[-1]
    return PytestOutcome(result, effect, read_report(effect))
