"""Writes the line that says what came of a case. Stored plans hold such lines."""

from grader.values.codec import Oversized, encode
from grader.worker.errors import shorten, summarise
from grader.worker.meter import Halt
from grader.worker.program import LoadedProgram

# Errors that would come again, slowly, in every later case.
_LIMITS = ((MemoryError, "memory"), (RecursionError, "recursion"), (Oversized, "size"))


def outcome_line(effects: list[str]) -> bytes:
    return f"=[{','.join(effects)}]".encode("ascii")


def effect(
    program: LoadedProgram,
    value: str = "null",
    shown: str = "",
    error: list[object] | None = None,
    output: str | None = None,
) -> str:
    """What one statement did: its encoded value, then any output, repr, error and halt."""
    meter, console = program.meter, program.console
    if output is None:
        try:
            output = console.take_output()
        except Halt:
            output = console.take_output()
    if not (output or shown or error or meter.reason):
        return f"[{value}]"
    halt = [meter.reason, shorten(meter.sites)] if meter.reason else None
    return f"[{value},{encode([output, shown, error, halt])[1:]}"


def caught(program: LoadedProgram, error: BaseException) -> list[object]:
    """An exception as plain data. One that stands for a limit also halts the case."""
    summary = summarise(error, program.files)
    for kind, reason in _LIMITS:
        if issubclass(type(error), kind):
            program.meter.reason = program.meter.reason or reason
    return summary
