"""The keyboard and screen that student code sees."""

import io
import sys
from collections.abc import Callable
from typing import Any, Protocol

from grader.worker.descriptors import Descriptors, descriptors
from grader.worker.interpreter import home_folder
from grader.worker.meter import Meter
from grader.worker.python2_text import take_soft_space

_GLIMPSE = 2000  # how much is kept of output that no test compares
_READS_AT_END = 1000  # reading to the end is fine; going on and on is waiting for a person


class ConsoleListener(Protocol):
    """Is told of all that a terminal would show besides the output."""

    def prompted(self, prompt: str) -> None: ...

    def read(self, line: bytes) -> None:
        """The line is empty at the end of the input."""

    def complained(self, text: bytes) -> None:
        """Something was written to standard error."""


class _Device(io.RawIOBase):
    def __init__(self, name: str, descriptor: int) -> None:
        self.name, self._descriptor = name, descriptor

    def fileno(self) -> int:
        return self._descriptor


class _Screen(_Device):
    def __init__(self, name: str, descriptor: int, show: Callable[[bytes], None]) -> None:
        super().__init__(name, descriptor)
        self._show = show

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._show(bytes(data))
        return len(data)


class _Keyboard(_Device):
    def __init__(self, next_line: Callable[[int], bytes]) -> None:
        super().__init__("<stdin>", 0)
        self._next_line = next_line

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        line = self._next_line(len(buffer))
        buffer[: len(line)] = line
        return len(line)


class Console:
    """Its streams last from case to case, since `from sys import stdin` holds on to one."""

    def __init__(self, meter: Meter, *, raw_io: bool) -> None:
        self._meter = meter
        self._raw_io = raw_io
        self._descriptors: Descriptors | None = None
        self._typed = b""
        self._position = 0
        self._reads_at_end = 0
        self._limit = 0
        self._draining = False
        self.shown = bytearray()
        self.listener: ConsoleListener | None = None
        self._open_streams()

    def reset(self, typed: str = "", limit: int = 0) -> None:
        """Get ready for a case. With a `limit`, all output is kept, and more than that halts."""
        if self._raw_io:  # not before, since a process with such files open cannot be copied
            self._descriptors = descriptors(home_folder())
        self._reset(typed, limit)

    def reset_for_loading(self) -> None:
        self._reset("", 0)

    def _reset(self, typed: str, limit: int) -> None:
        self.listener = None
        if self._position or not self._streams_are_in_place():
            self._restore_streams()
        self._typed, self._position, self._reads_at_end = typed.encode("utf-8"), 0, 0
        self._limit = limit
        if self._descriptors:
            self._descriptors.reset(self._typed)
        take_soft_space(self._stdout)  # which a Python 2 `print x,` leaves behind

    def _streams_are_in_place(self) -> bool:
        stdin, stdout, stderr = self._stdin, self._stdout, self._stderr
        if sys.stdin is not stdin or sys.stdout is not stdout or sys.stderr is not stderr:
            return False
        return self._streams_are_open()

    def _streams_are_open(self) -> bool:
        try:
            return not (self._stdin.closed or self._stdout.closed or self._stderr.closed)
        except ValueError:  # detached
            return False

    def _restore_streams(self) -> None:
        sys.stdin = sys.stdout = sys.stderr = None  # a student's wrapper closes what it wraps
        if self._streams_are_open():
            self._drain_keyboard()
        else:
            self._open_streams()
        sys.stdin, sys.stdout, sys.stderr = self._stdin, self._stdout, self._stderr
        vars(sys).update(__stdin__=self._stdin, __stdout__=self._stdout, __stderr__=self._stderr)

    def flush(self) -> None:
        """Bring `shown` up to date."""
        if sys.stdout is not self._stdout and type(sys.stdout) is io.TextIOWrapper:
            _flush(sys.stdout)  # the student's own wrapper
        _flush(self._stdout)
        if self._descriptors:
            self._show(b"")

    def take_output(self) -> str:
        self.flush()
        if not self.shown:
            return ""
        text = self.shown.decode("utf-8", "replace")
        self.shown.clear()
        return text

    def input(self, prompt: object = "", /) -> str:
        """Stands in for `input`, to keep prompts apart from output."""
        if self.listener:
            self.listener.prompted(str(prompt))
        line: str = sys.stdin.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")

    @property
    def unread(self) -> bytes:
        position = self._descriptors.position() if self._descriptors else self._position
        return self._typed[position:]

    def _show(self, data: bytes) -> None:
        room = (self._limit or _GLIMPSE) + 1 - len(self.shown)
        if self._descriptors:
            data = self._descriptors.take_output(room) + data
        self.shown += data[:room]
        if len(self.shown) > self._limit > 0 and not self._meter.reason:
            self._meter.halt("output")

    def _complain(self, data: bytes) -> None:
        if self.listener:
            self.listener.complained(data)

    def _next_line(self, most: int) -> bytes:
        """One line at a time, as from a terminal."""
        if self._draining:
            return b""
        start = self._descriptors.position() if self._descriptors else self._position
        end = self._typed.find(b"\n", start, start + most) + 1 or start + most
        line = self._typed[start:end]
        self._position = start + len(line)
        if self._descriptors:
            self._descriptors.move_to(self._position)
        if self.listener:
            self.listener.read(line)
        self._reads_at_end += not line
        if self._reads_at_end > _READS_AT_END:
            self._meter.halt("input")
        return line

    def _drain_keyboard(self) -> None:
        """Drop the rest of a line that the last case began to read."""
        self._draining = True
        try:
            self._stdin.read()
        finally:
            self._draining = False

    def _open_streams(self) -> None:
        self._stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(self._next_line)), "utf-8")
        self._stdout = _text_stream(_Screen("<stdout>", 1, self._show))
        self._stderr = _text_stream(_Screen("<stderr>", 2, self._complain), by_line=True)
        vars(self._stdin)["mode"] = "r"


def _flush(stream: io.TextIOWrapper) -> None:
    try:
        stream.flush()
    except (OSError, ValueError):  # closed or detached
        return


def _text_stream(screen: _Screen, *, by_line: bool = False) -> io.TextIOWrapper:
    stream = io.TextIOWrapper(io.BufferedWriter(screen), "utf-8", "backslashreplace", "\n", by_line)
    vars(stream)["mode"] = "w"
    return stream
