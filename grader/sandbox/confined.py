"""The processes that a zygote forks, and the copies that they fork in turn."""

import contextlib
import os
import select
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from grader.sandbox import usage
from grader.sandbox.gate import CopyOrder, Gate
from grader.sandbox.pipes import Pipes
from grader.sandbox.process import CannotCopy
from grader.worker.confinement import syscall

_PIDFD_SEND_SIGNAL = 424
_COPY_CPU_SECONDS, _COPY_WALL_SECONDS = 2, 30
_LOOK_SECONDS = 0.02


class _PipedProcess(ABC):
    def __init__(self, pid: int, pipes: Pipes) -> None:
        self.pid = pid
        self._pipes = pipes
        self._gate: Gate | None = None
        self._paused = False

    def attach(self, gate: Gate) -> None:
        self._gate = gate
        self._pipes.attach(gate)

    def write(self, data: bytes) -> None:
        if self._paused:
            self._paused = False
            self._signal(signal.SIGCONT)
        self._pipes.write(data)

    def read(self, seconds: float) -> bytes | None:
        return self._pipes.read(seconds)

    def cpu_seconds(self) -> float:
        return usage.cpu_seconds(self.pid) + (self._gate.cpu_seconds if self._gate else 0)

    def is_asleep(self) -> bool:
        return usage.is_asleep(self.pid) and not self._pipes.await_us()

    def signalled_itself(self, number: int) -> bool:
        return self._gate is not None and (self.pid, number) in self._gate.own_signals

    def pause(self) -> None:
        if not self._paused:
            self._paused = True
            self._signal(signal.SIGSTOP)

    def call_time(self) -> bool:
        self._signal(signal.SIGXCPU)
        return True

    @abstractmethod
    def _signal(self, number: int) -> None: ...


class ForkedProcess(_PipedProcess):
    """`reap` has the zygote kill it and its copy. Till then its ID cannot pass to a stranger."""

    def __init__(self, pid: int, pipes: Pipes, reap: Callable[[int], int]) -> None:
        super().__init__(pid, pipes)
        self._reap = reap

    def copy(self, request: bytes) -> "CopiedProcess | None":
        if self._gate is None or len(usage.threads(self.pid)) != 1:
            return None
        pipes = Pipes()
        order = self._gate.order = CopyOrder(pipes.theirs)
        try:
            self.write(request)
            self._await_copy(order)
        except BaseException:
            pipes.close()
            raise
        finally:
            self._gate.order = None
            pipes.close_theirs()
        if not order.pid:
            pipes.close()
            return None
        self.pause()  # only the copy is measured, so only the copy may run
        copy = CopiedProcess(order.pid, pipes, order.handle)
        copy.attach(self._gate)
        return copy

    def end(self) -> int:
        try:
            return self._reap(self.pid)
        finally:
            self._pipes.close()
            if self._gate:
                self._gate.listener.close()

    def _await_copy(self, order: CopyOrder) -> None:
        """Until the copy has its channel, or the worker declines with an empty line."""
        began, cpu_at_start = time.monotonic(), self.cpu_seconds()
        while not order.pid:
            said = self.read(_LOOK_SECONDS)
            if said == b"\n" and not order.forked:
                return
            overran = self.cpu_seconds() - cpu_at_start > _COPY_CPU_SECONDS
            late = time.monotonic() - began > _COPY_WALL_SECONDS
            if not order.pid and (said is not None or overran or late):
                raise CannotCopy

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, number)


class CopiedProcess(_PipedProcess):
    def __init__(self, pid: int, pipes: Pipes, handle: int) -> None:
        super().__init__(pid, pipes)
        self._handle = handle

    def copy(self, request: bytes) -> None:
        return None

    def end(self) -> int:
        """Its parent is paused and cannot reap it, so the kernel still shows how it ended."""
        try:
            self._signal(signal.SIGKILL)
            ended = select.poll()
            ended.register(self._handle, select.POLLIN)
            ended.poll()
            return usage.exit_code(self.pid)
        finally:
            os.close(self._handle)
            self._pipes.close()

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            syscall(_PIDFD_SEND_SIGNAL, self._handle, int(number), None, 0)
