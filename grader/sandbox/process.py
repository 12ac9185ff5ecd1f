"""The parent's handle on one worker: lines in, messages out, and the limits between lines."""

import signal
import time
from collections import deque
from typing import Literal, NoReturn, Protocol

from grader.errors import GraderError
from grader.sandbox import usage
from grader.sandbox.scratch import Scratch, no_room
from grader.worker.channel import frame
from grader.worker.own_signals import ENDING, STOPPING
from grader.worker.startup import READY

Reason = Literal["time", "stalled", "crash", "flood", "disk"]

LINE_BYTES = 16 << 20
_THREADS = 500
_INSPECTION_SECONDS = 0.02
_START_SECONDS = 120
_STOPPED_SECONDS = 2  # one that is stopped from outside may be let go on
# Waking for every line of a long trickle costs more than the lines do, so let some gather.
_TRICKLE_READS, _TRICKLE_BYTES, _GATHER_SECONDS = 8, 8192, 0.0005
# More than can be waiting in a worker's pipe and buffers.
_BACKLOG_READS = 20
# The last resort against a wait that is neither work nor sleep: this many times the limit,
# and a minute more.
_PATIENCE = 50
_LAST_WORDS_SECONDS, _LAST_WORDS_BYTES = 0.5, 1 << 16


class Stopped(Exception):
    """The worker passed a limit or ended, and is now dead."""

    def __init__(self, reason: Reason, detail: str = "", last_words: bytes = b"") -> None:
        super().__init__(reason, detail)
        self.last_words = last_words  # what it wrote once it was told that its time was up
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class CannotStart(GraderError):
    """A worker could not be set up or confined."""


class WorkerLost(GraderError):
    """A worker was ended or stopped from outside, which says nothing about the code in it."""


class CannotCopy(Exception):
    """A worker was asked for a copy and gave no proper answer. It is of no more use."""


class Process(Protocol):
    """A running interpreter and the pipes to it."""

    @property
    def pid(self) -> int: ...

    def write(self, data: bytes) -> None:
        """Queue `data` without blocking."""

    def read(self, seconds: float) -> bytes | None:
        """What has arrived: None if nothing did in time, and no bytes at the end."""

    def cpu_seconds(self) -> float: ...

    def is_asleep(self) -> bool: ...

    def signalled_itself(self, number: int) -> bool: ...

    def pause(self) -> None:
        """Keep it from running until the next `write`, where the system can."""

    def call_time(self) -> bool:
        """Send it SIGXCPU, where the system can. Returns whether it was sent."""

    def copy(self, request: bytes) -> "Process | None":
        """Write the request, allow one fork, and pause. None if it cannot be copied as it is."""

    def end(self) -> int:
        """Kill and reap it. Returns its exit code, or the negated number of its signal."""


class Worker:
    """Use from one thread at a time."""

    def __init__(self, process: Process, scratch: Scratch | None, *, is_copy: bool = False) -> None:
        self._process = process
        self._scratch = scratch
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()
        self._small_reads = 0
        self._is_copy = is_copy
        self._ready = is_copy
        self._running = True
        self._failure: Exception = GraderError("A worker was used after it was closed.")
        self._inspected = time.monotonic()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    def cpu_seconds(self) -> float:
        return self._process.cpu_seconds() if self._running else 0.0

    def address_space(self) -> int:
        """In bytes, or 0 where it is neither known nor limited."""
        return usage.address_space(self.pid)

    def pause(self) -> None:
        """Until the next `send`."""
        if self._running:
            self._process.pause()

    def copy(self, request: object) -> "Worker | None":
        """Have it fork, by a `request` that it answers with `Copier.fork`. Raises CannotCopy.

        The copy shares its folder, and must be closed before this worker is used again.
        """
        if not self._running:
            raise CannotCopy
        try:
            process = self._process.copy(frame(request))
        except OSError as error:
            raise CannotCopy from error
        return Worker(process, self._scratch, is_copy=True) if process else None

    def remember_folder(self) -> None:
        if self._scratch:
            self._scratch.remember()

    def restore_folder(self) -> bool:
        """Returns whether the folder is again as it was remembered."""
        return self._scratch is not None and self._scratch.restore()

    def require_room(self, *, suspected: bool = False) -> None:
        """Call before believing a failure. Raises GraderError if a full disk may have caused it.

        If the code has passed its own quota, it is Stopped. `suspected` asks for a closer look.
        """
        scratch = self._scratch
        if scratch and (shortage := scratch.shortage(suspected=suspected)):
            if scratch.is_overfull(usage.unlisted_bytes(self.pid, scratch.path)):
                raise Stopped("disk")
            raise no_room(shortage)

    def send(self, message: object) -> None:
        """Queue a message of plain data. If the worker is dead, the next `receive` says so."""
        self._small_reads = 0
        if self._running:
            self._process.write(frame(message))

    def receive(self, seconds: float) -> bytes:
        """The next line, for which the worker may compute `seconds` and sleep as long."""
        if not self._lines and self._running:
            try:
                if not self._ready:
                    self._await_ready()
                self._await_line(seconds)
            except Stopped as stop:
                self._failure = self._blame_for(stop)
                self.close()
            except GraderError as error:
                self._failure = error
                self._lines.clear()
                self.close()
        if self._lines:
            return self._lines.popleft()
        raise self._failure

    def close(self) -> None:
        try:
            if self._running:
                self._end()
        except GraderError:
            pass  # The zygote is dead, and its workers die with it.
        finally:
            if self._scratch and not self._is_copy:
                self._scratch.remove()
                self._scratch = None

    def _blame_for(self, stop: Stopped) -> Exception:
        if stop.reason != "disk":
            try:
                self.require_room(suspected=True)
            except (GraderError, Stopped) as cause:
                return cause
        return stop

    def _await_ready(self) -> None:
        """No student's code has run yet, so whatever goes wrong here is our fault."""
        try:
            self._await_line(_START_SECONDS)
        except Stopped as stop:
            raise CannotStart(f"A worker ended as it started ({stop}).") from stop
        greeting = self._lines.popleft()
        if greeting != READY:
            raise CannotStart(f"A worker could not start: {greeting.decode('ascii', 'replace')}")
        self._ready = True

    def _await_line(self, seconds: float) -> None:
        process = self._process
        began, cpu_at_start, asleep = time.monotonic(), process.cpu_seconds(), 0.0
        stopped = 0.0
        if self._small_reads > _TRICKLE_READS:
            time.sleep(_GATHER_SECONDS)
        while not self._lines:
            if (chunk := process.read(_INSPECTION_SECONDS)) is not None:
                self._take(chunk)
            now = time.monotonic()
            if now - self._inspected < _INSPECTION_SECONDS:
                continue
            # If we were kept waiting ourselves, we do not know what the worker did meanwhile.
            watched = min(now - max(self._inspected, began), 2 * _INSPECTION_SECONDS)
            self._inspect()
            if process.is_asleep():
                if self._is_stopped_from_outside():
                    stopped += watched
                else:
                    asleep += watched
            if stopped > _STOPPED_SECONDS:
                raise WorkerLost("A worker was stopped from outside the grader, as by SIGSTOP.")
            overran = process.cpu_seconds() - cpu_at_start > seconds
            if overran or asleep > seconds or now - began > _PATIENCE * seconds + 60:
                # The line may have come since we looked, and the clock run on for the next.
                self._take_backlog()
                if not self._lines:
                    raise Stopped("time" if overran else "stalled", "", self._last_words())

    def _last_words(self) -> bytes:
        """Only a worker with a folder of its own runs students' code, and is ready to be asked."""
        words, end = b"", time.monotonic() + _LAST_WORDS_SECONDS
        if self._scratch and self._ready and self._process.call_time():
            while len(words) < _LAST_WORDS_BYTES and (left := end - time.monotonic()) > 0:
                chunk = self._process.read(left)
                if chunk == b"":
                    break
                words += chunk or b""
        return words

    def _is_stopped_from_outside(self) -> bool:
        return usage.is_stopped(self.pid) and not any(map(self._process.signalled_itself, STOPPING))

    def _take_backlog(self) -> None:
        for _ in range(_BACKLOG_READS):
            if (chunk := self._process.read(0)) is None:
                return
            self._take(chunk)

    def _take(self, chunk: bytes) -> None:
        if not chunk:
            self._report_end()
        self._small_reads = self._small_reads + 1 if len(chunk) < _TRICKLE_BYTES else 0
        *lines, rest = chunk.split(b"\n")
        if len(self._partial) + len(lines[0] if lines else rest) > LINE_BYTES:
            raise Stopped("flood")
        if lines and self._partial:
            lines[0] = bytes(self._partial) + lines[0]
            self._partial.clear()
        self._partial += rest
        self._lines += lines

    def _inspect(self) -> None:
        if self._scratch and self._ready and (excess := self._excess(self._scratch)):
            self._take_backlog()  # Earlier lines still count, so that the blame falls right.
            raise excess
        self._inspected = time.monotonic()

    def _excess(self, scratch: Scratch) -> Stopped | None:
        if len(usage.threads(self.pid)) > _THREADS:
            return Stopped("crash", f"more than {_THREADS} threads")
        if scratch.is_overfull(usage.unlisted_bytes(self.pid, scratch.path)):
            return Stopped("disk")
        scratch.shortage(suspected=False)  # it is remembered, since it may pass before the result
        return None

    def _report_end(self) -> NoReturn:
        code = self._end()
        if code >= 0:
            raise Stopped("crash", f"exit code {code}")
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        if -code in ENDING and not self._process.signalled_itself(-code):
            raise WorkerLost(
                f"A worker was ended from outside the grader ({name}). "
                "If this machine ran out of memory, close other programs or use fewer jobs."
            )
        raise Stopped("disk" if name == "SIGXFSZ" else "crash", name)

    def _end(self) -> int:
        self._running = False
        return self._process.end()
