"""The keyboard and screen that student code sees."""

import io
import sys
from typing import Any

from grader.worker.meter import Meter
from grader.worker.python2_text import take_soft_space

_GLIMPSE = 2000  # how much is kept of output that no test compares
_READS_AT_END = 50  # reading to the end is fine; going on and on is waiting for a person


class _Screen(io.RawIOBase):
    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.shown = bytearray()
        self.limit = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.shown += data[: (self.limit or _GLIMPSE) + 1 - len(self.shown)]
        if len(self.shown) > self.limit > 0 and not self.meter.reason:
            self.meter.halt("output")
        return len(data)


class _Keyboard(io.RawIOBase):
    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.hold("")

    def hold(self, typed: str) -> None:
        self.typed = io.BytesIO(typed.encode("utf-8"))
        self.reads_at_end = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.typed.readinto(buffer)
        self.reads_at_end += not size
        if self.reads_at_end > _READS_AT_END:
            self.meter.halt("input")
        return size


class Console:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._open_screen()
        self._open_keyboard()
        self._typed = ""

    def reset(self, typed: str = "", limit: int = 0) -> None:
        """Get ready for a case. With a `limit`, all output is kept, and more than that halts."""
        sys.stdin = sys.stdout = None  # a student's wrapper closes what it wraps as it goes
        if typed or self._typed or self._keyboard.reads_at_end or self._keyboard.closed:
            self._type(typed)
        if self._screen.closed:
            self._open_screen()
        self._screen.limit = limit
        take_soft_space(self._stdout)  # which a Python 2 `print x,` leaves behind
        sys.stdin, sys.stdout = self._stdin, self._stdout

    def take_output(self) -> str:
        shown = self._screen.shown
        try:
            self._stdout.flush()
        except ValueError:  # the student closed or detached it
            self._open_screen()
        if not shown:
            return ""
        text = shown.decode("utf-8", "replace")
        shown.clear()
        return text

    @staticmethod
    def input(prompt: object = "") -> str:
        """Stands in for `input`, to keep prompts apart from output."""
        line: str = sys.stdin.readline()
        if not line:
            raise EOFError("there is no more input to read")
        return line.removesuffix("\n")

    def _open_screen(self) -> None:
        self._screen = _Screen(self._meter)
        self._stdout = io.TextIOWrapper(
            io.BufferedWriter(self._screen), "utf-8", "backslashreplace", newline="\n"
        )

    def _open_keyboard(self) -> None:
        self._keyboard = _Keyboard(self._meter)
        self._stdin = io.TextIOWrapper(io.BufferedReader(self._keyboard), "utf-8")

    def _type(self, typed: str) -> None:
        """Keep the same stream, since `from sys import stdin` holds on to it."""
        self._keyboard.hold("")
        try:
            self._stdin.read()  # what the last case left unread
        except ValueError:  # the student closed or detached it
            self._open_keyboard()
        self._keyboard.hold(typed)
        self._typed = typed
