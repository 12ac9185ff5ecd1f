"""Runs a batch of cases against a loaded program, and streams back an outcome for each."""

import builtins
import random
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from grader.values.codec import Oversized, decode, describe, encode
from grader.worker.errors import shorten, summarise
from grader.worker.meter import Halt
from grader.worker.program import Program, Report
from grader.worker.sealed import Sealer
from grader.worker.spy import Spy
from grader.worker.watch import Watch

_MAX_REPR = 100_000
_seed = random.seed
_BUILTINS = dict(vars(builtins))


class _Scope(dict[str, Any]):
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


class Bench:
    """A loaded program with its instruments."""

    def __init__(
        self,
        request: dict[str, Any],
        write: Callable[[bytes], None],
        report: Report,
        ask: Callable[[str, str], str],
    ) -> None:
        self._write = write
        self._report = report
        self._functions: set[str] = request["functions"]
        self._program = program = Program(request, report)
        self._watch = Watch(program, request["uses"], request["callables"])
        self._spy = Spy(program, report, ask)
        self._sealer = Sealer(program, report, request["abstract"]) if request["abstract"] else None
        program.intercept(request["helpers"], self._spy.wrap)
        _reseed(0)
        program.load()
        self._spy.answer(request["answered"])
        report("done")

    def close(self) -> None:
        self._program.unload()

    def run(self, request: dict[str, Any]) -> None:
        codes = [_compile(source) for source in request["statements"]]
        watch, meter = self._watch, self._program.meter
        watch.on_call = self._spy.saw_subject if request["probe"] else None
        reported: set[object] = set()
        guard_variables = request["unchanged"]
        if self._sealer:
            self._sealer.reset()
        _reseed(request["seed"])
        for case in request["cases"]:
            variables = decode(case[0])
            watch.reset()
            if request["probe"]:
                self._spy.start(forced=request["forced"], profile=request["profile"])
            outcome = self._run_case(codes, variables, case, request)
            if request["probe"]:
                self._spy.stop()
            if watch.seen and (seen := tuple(watch.seen)) not in reported:
                reported.add(seen)
                self._report("seen", [list(sighting) for sighting in seen])
            if request["count"]:
                self._report("steps", meter.used)
            halted = meter.reason
            if guard_variables and not halted and (name := _changed(variables, decode(case[0]))):
                guard_variables = False
                self._report("changed", name, *self._find_change(codes, case, request))
            self._write(outcome)
            if halted:
                return

    def _run_case(
        self,
        codes: list[CodeType],
        variables: dict[str, Any],
        case: tuple[str, str, int],
        request: dict[str, Any],
    ) -> bytes:
        """The outcome holds, for each statement: value, output, repr, error and halt."""
        _, typed, budget = case
        meter, console = self._program.meter, self._program.console
        scope = _Scope(variables)
        scope.functions, scope.student = self._functions, vars(self._program.module)
        console.reset(typed, request["output"])
        meter.start(budget)
        results = []
        for code in codes:
            value, shown, error = "null", "", None
            try:
                result = eval(code, scope)
                if request["repr"] and result is not None:
                    shown = describe(result)[:_MAX_REPR]
                value = encode(result)
            except BaseException as raised:
                error = self._explain(raised)
            try:
                output = console.take_output()
            except Halt:
                output = console.take_output()
            rest = ""
            if output or shown or error or meter.reason:
                halt = [meter.reason, shorten(meter.sites)] if meter.reason else None
                rest = "," + encode([output, shown, error, halt])[1:-1]
            results.append(f"[{value}{rest}]")
            if meter.reason:
                break
        return f"=[{','.join(results)}]".encode("ascii")

    def _explain(self, error: BaseException) -> list[object]:
        meter = self._program.meter
        summary = summarise(error, self._program.files)
        for kind, reason in _LIMITS:
            if issubclass(type(error), kind):
                meter.reason = meter.reason or reason
        return summary

    def _find_change(
        self, codes: list[CodeType], case: tuple[str, str, int], request: dict[str, Any]
    ) -> tuple[str, int]:
        """Run the case again, line by line, to see which line changes its variables."""
        variables, pristine = decode(case[0]), decode(case[0])
        place = "", 0

        def trace(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal place
            if frame.f_code.co_filename not in self._program.files:
                return None
            if _changed(variables, pristine):
                sys.settrace(None)
                return None
            current = frame.f_back if event == "return" else frame
            if current is not None and current.f_code.co_filename in self._program.files:
                place = current.f_code.co_filename, current.f_lineno
            return trace

        sys.settrace(trace)
        self._run_case(codes, variables, case, request)
        sys.settrace(None)
        return place


# Errors that would come again, slowly, in every later case.
_LIMITS = ((MemoryError, "memory"), (RecursionError, "recursion"), (Oversized, "size"))


def _compile(source: str) -> CodeType:
    try:
        return compile(source, "<test>", "eval")
    except SyntaxError:
        return compile(source, "<test>", "exec")


def _changed(variables: dict[str, Any], pristine: dict[str, Any]) -> str:
    """The name of the first variable that differs."""
    for name, value in pristine.items():
        try:
            if variables[name] is not value and variables[name] != value:
                return name
        except BaseException:
            return name
    return ""


def _reseed(seed: int) -> None:
    """A student's own `random.seed()` would take the time, and make the grade a matter of luck."""
    _seed(seed)
    random.seed = lambda a=None, version=2: None if a is None else _seed(a, version)
