"""Python 2's `str`, `print` and `raw_input`."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any


class _Float(float):
    """A float that shows 12 digits."""

    def __str__(self) -> str:
        return format(float(self), ".12")


def printable(value: Any) -> Any:
    """What to give `str` or `format` in place of a value."""
    if type(value) is float:
        return _Float(value)
    if type(value) is type and value.__module__ == "builtins":
        return f"<type '{value.__name__}'>"
    return value


def formatted(values: Any) -> Any:
    """The right side of `"..." % values`."""
    if type(values) is dict and any(type(value) is float for value in values.values()):
        return {name: printable(value) for name, value in values.items()}
    return tuple(map(printable, values)) if type(values) is tuple else printable(values)


def adapt_str(function: Any) -> Any:
    """What to call in place of `str`, which has to stay the real type. Others are left alone."""
    if getattr(function, "__name__", "") != "str" or hasattr(function, "__code__"):
        return function
    return lambda *values, **options: function(*map(printable, values), **options)


class PrintStatement:
    """One print statement: call it with each value, then with none to end the line."""

    def __init__(self, print_function: Any, stream: Any) -> None:
        self._print: Callable[..., None] = print_function
        self._stream: Any = sys.stdout if stream is None else stream

    def __call__(self, *values: Any) -> "PrintStatement | None":
        space = " " if take_soft_space(self._stream) else ""
        if not values:
            self._print(file=self._stream)
            return None
        (value,) = values
        text = str(printable(value))
        self._print(space + text, end="", file=self._stream)
        if not (isinstance(value, str) and text.endswith(tuple("\n\t\r\v\f"))):
            with suppress(AttributeError):
                self._stream.softspace = True
        return self


def take_soft_space(stream: Any) -> bool:
    """Whether the last print left a space owing on this stream. It no longer does."""
    owed = getattr(stream, "softspace", False)
    if owed:
        stream.softspace = False
    return owed


def raw_input(prompt: Any = "") -> str:
    if take_soft_space(sys.stdout):
        sys.stdout.write(" ")
    return builtins.input(prompt)


def evaluated_input(prompt: Any = "") -> Any:
    caller = sys._getframe(1)
    return eval(raw_input(prompt).strip(), caller.f_globals, caller.f_locals)
