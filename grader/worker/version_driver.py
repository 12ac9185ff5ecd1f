"""The driver that tries many versions of some functions on a program that is loaded once."""

import marshal
import sys
from collections.abc import Callable
from typing import Any

from grader.worker.interpreter import RECURSION_LIMIT
from grader.worker.outcomes import effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call
from grader.worker.statements import StatementDriver

VERSION_FILE = "<version>"  # the name under which versions are compiled
STOPPED = "<stopped>"  # the error that stands for any limit
_MOST_MISUSES = 200
_LEAST_DEPTH, _STEPS_PER_LEVEL = 150, 20


class VersionDriver:
    """Each version gets the next `each` calls. A limit ends its case alone, and not the batch."""

    def __init__(
        self,
        program: LoadedProgram,
        *,
        versions: list[tuple[bytes, ...]],
        each: int,
        options: dict[str, Any],
    ) -> None:
        self._program = program
        self._versions = versions
        self._each = each
        self._statements = StatementDriver(program, **options)
        self._names = vars(program.module)
        self._as_loaded = dict(self._names)
        self._calls = 0
        self._stopped = ""  # the limit that this version has met
        program.files.add(VERSION_FILE)
        self._misuses = 0  # in this case
        program.on_misuse = self._count_misuse

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        version, position = divmod(self._calls, self._each)
        self._calls += 1
        self._misuses = 0
        if position == 0:
            self._stopped = self._within_limits(call, lambda: self._install(version))[1]
        outcome = b""
        if not self._stopped:
            outcome, self._stopped = self._within_limits(
                call, lambda: self._statements.run(call, variables)
            )
        if position == self._each - 1:
            self._names.clear()
            self._names.update(self._as_loaded)
        if self._stopped:
            self._program.meter.start(0)
            self._program.console.reset("", 0)
            return outcome_line([effect(self._program, error=[[STOPPED], self._stopped, []])])
        return outcome

    def _count_misuse(self) -> None:
        """Looking for a sealed value in a long list is slow, and counts no step."""
        self._misuses += 1
        if self._misuses > _MOST_MISUSES:
            self._program.meter.halt("misuse")

    def _install(self, version: int) -> bytes:
        for code in self._versions[version]:
            exec(marshal.loads(code), self._names)
        return b""

    def _within_limits(self, call: Call, work: Callable[[], bytes]) -> tuple[bytes, str]:
        """The outcome, and the limit that was met. Nobody will ask where, so it is met at once."""
        meter = self._program.meter
        meter.start(call.budget, lambda: meter.halt("steps"))
        sys.setrecursionlimit(min(_LEAST_DEPTH + call.budget // _STEPS_PER_LEVEL, RECURSION_LIMIT))
        try:
            return work(), meter.reason
        except BaseException:
            return b"", meter.reason or "error"
        finally:
            sys.setrecursionlimit(RECURSION_LIMIT)
