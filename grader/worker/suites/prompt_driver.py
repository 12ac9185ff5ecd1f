"""The driver that runs statements as Python's prompt does, for doctests and OK and Otter cases."""

import builtins
import json
import marshal
import sys
from types import CodeType
from typing import Any

from grader.values.codec import encode
from grader.worker.errors import summarise
from grader.worker.outcomes import effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call
from grader.worker.suites import PROMPT_FILE
from grader.worker.suites.checks import Checks


class PromptDriver:
    """`statements` has each one's code, and whether the test goes on if that raises an error."""

    def __init__(self, program: LoadedProgram, *, statements: list[tuple[bytes, bool]]) -> None:
        self._program = program
        self._statements = statements
        self._checks = Checks(program, {PROMPT_FILE})
        self._echoes: list[tuple[int, int]] = []
        self._scope: dict[str, Any] = {}

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        program = self._program
        self._scope = dict(vars(program.module))
        self._checks.reset()
        sys.displayhook = self._echo
        effects = []
        for code, may_raise in self._statements:
            written, raised = self._run_statement(marshal.loads(code))
            effects.append(written)
            if program.meter.reason or (raised and not may_raise):
                break
        return outcome_line(effects)

    def _run_statement(self, code: CodeType) -> tuple[str, bool]:
        program, error, told = self._program, None, dict[str, Any]()
        self._echoes = []
        try:
            exec(code, self._scope)
        except BaseException as raised:
            error = summarise(raised, program.files)
            told = self._checks.evidence(raised) | {"last_line": _last_line(raised)}
            if isinstance(raised, MemoryError):
                program.meter.reason = program.meter.reason or "memory"
        told |= {"echoes": self._echoes, "always_equal": self._checks.always_equal}
        return effect(program, encode(json.dumps(told)), error=error), error is not None

    def _echo(self, value: object) -> None:
        """Shows a value, and notes where in the output it stands."""
        if value is None:
            return
        text = f"{value!r}\n"
        console = self._program.console
        console.flush()
        start = len(console.shown)
        sys.stdout.write(text)
        console.flush()
        self._echoes.append((start, len(console.shown)))
        self._program.builtins["_"] = vars(builtins)["_"] = value


def _last_line(error: BaseException) -> str:
    """How a traceback would end."""
    kind = type(error)
    name = kind.__qualname__
    if kind.__module__ not in ("builtins", "__main__"):
        name = f"{kind.__module__}.{name}"
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except BaseException:
        message = ""
    return f"{name}: {message}" if message else name
