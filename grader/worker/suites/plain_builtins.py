"""Gives a pytest suite the built-ins and the keyboard that it has under plain pytest."""

import builtins
import io
import re
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NoReturn

from grader.worker.meter import Meter
from grader.worker.program import LoadedProgram

_MOST_READS = 1000


def share_builtins(program: LoadedProgram, ignore: Sequence[str]) -> None:
    """The student has built-ins of their own, which `patch("builtins.input")` must reach too."""
    builtins.input = program.builtins["input"] = _input
    if ignore:
        program.builtins["print"] = _print_without(ignore)
    shared, own = dict(vars(builtins)), dict(program.builtins)

    class Builtins(ModuleType):
        def __setattr__(self, name: str, value: object) -> None:
            super().__setattr__(name, value)
            is_undone = name in shared and value is shared[name]
            program.builtins[name] = own.get(name, value) if is_undone else value

        def __delattr__(self, name: str) -> None:
            super().__delattr__(name)
            program.builtins.pop(name, None)

    builtins.__class__ = Builtins


class NoKeyboard(io.TextIOBase):
    """Reading is an error, and no end of input."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.reads = 0

    def read(self, size: int | None = -1, /) -> NoReturn:
        self.reads += 1
        if self.reads > _MOST_READS:
            self._meter.halt("input")
        raise OSError("this test types nothing")

    readline = read

    @property
    def buffer(self) -> "NoKeyboard":
        return self


def _input(prompt: object = "", /) -> str:
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def _print_without(patterns: Sequence[str]) -> Callable[..., None]:
    def print_some(*values: object, file: Any = None, flush: bool = False, **layout: Any) -> None:
        if file not in (None, sys.stdout):
            print(*values, file=file, flush=flush, **layout)
            return
        text = io.StringIO()
        print(*values, file=text, **layout)
        sys.stdout.write(without_ignored(text.getvalue(), patterns))

    return print_some


def without_ignored(text: str, patterns: Sequence[str]) -> str:
    lines = text.splitlines(keepends=True)
    return "".join(line for line in lines if not any(re.search(each, line) for each in patterns))
