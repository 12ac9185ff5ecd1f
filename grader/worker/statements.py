"""The driver that runs a test's statements among the names of the student's module."""

import builtins
import io
from contextlib import redirect_stdout
from types import CodeType
from typing import Any

from grader.values.codec import describe, encode, encode_common
from grader.worker.figures import close_figures
from grader.worker.meter import Halt
from grader.worker.outcomes import caught, effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call

_MAX_REPR = 100_000
_READING_STEPS = 2_000_000
_BUILTINS = dict(vars(builtins))


class CaseNames(dict[str, Any]):
    """A case's variables, over the student's names. Their `list = [1]` cannot break a test."""

    __slots__ = ("functions", "student")
    functions: set[str]
    student: dict[str, Any]

    def __missing__(self, name: str) -> Any:
        if name in _BUILTINS and name not in self.functions:
            return _BUILTINS[name]
        if name in self.student:
            return self.student[name]
        raise NameError(f"name {name!r} is not defined")


class StatementDriver:
    def __init__(
        self, program: LoadedProgram, *, statements: tuple[str, ...], setup: str, keep_repr: bool
    ) -> None:
        self._program = program
        self._codes = [_compile(source) for source in statements]
        self._setup = compile(setup, "<test>", "exec") if setup else None
        self._keep_repr = keep_repr
        self._reading_ends = True

    @property
    def codes(self) -> list[CodeType]:
        return [self._setup, *self._codes] if self._setup else self._codes

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        program = self._program
        close_figures()
        scope = CaseNames(variables)
        scope.functions, scope.student = program.functions, vars(program.module)
        if self._setup:
            try:
                exec(self._setup, scope)
            except BaseException as error:
                return outcome_line([effect(program, error=caught(program, error))])
        effects = []
        for code in self._codes:
            effects.append(self.evaluate(code, scope))
            if program.meter.reason:
                break
        return outcome_line(effects)

    def evaluate(self, code: CodeType, scope: CaseNames) -> str:
        value, shown, error = "null", "", None
        try:
            result = eval(code, scope)
            if self._keep_repr and result is not None:
                shown = describe(result)[:_MAX_REPR]
            value = encode_common(result) or self._encode_aside(result)
        except BaseException as raised:
            error = caught(self._program, raised)
        return effect(self._program, value, shown, error)

    def _encode_aside(self, result: object) -> str:
        """Reading an object runs its properties and its repr, which the test did not ask for."""
        with self._program.meter.aside(_READING_STEPS), redirect_stdout(io.StringIO()):
            try:
                return encode(result, stored=not self._reading_ends)
            except Halt:
                self._reading_ends = False  # nor would it in the next case
                return encode(result, stored=True)


def _compile(source: str) -> CodeType:
    try:
        return compile(source, "<test>", "eval")
    except SyntaxError:
        return compile(source, "<test>", "exec")
