"""Decides the system calls that a filter cannot decide alone.

A worker may fork only when we have just asked it for a copy, and a process may signal only itself.
File calls go to the broker, where there is one.
"""

import contextlib
import errno
import os
import time
from dataclasses import dataclass

from grader.sandbox.broker import Broker
from grader.sandbox.listener import Listener, SystemCall
from grader.worker.confinement import syscall

_PIDFD_OPEN = 434
_INT = 0xFFFFFFFF


@dataclass
class CopyOrder:
    """One copy that we have asked for."""

    pipes: tuple[int, int]  # the ends that are to be its channel
    forked: bool = False
    pid: int = 0  # known once it has its channel
    handle: int = -1  # a descriptor for the process, which cannot come to mean another


class Gate:
    """Serves one worker and its copies."""

    def __init__(self, listener: Listener, pid: int, broker: Broker | None) -> None:
        self.listener = listener
        self.order: CopyOrder | None = None
        self.own_signals: set[tuple[int, int]] = set()  # each process, with a signal to itself
        self.cpu_seconds = 0.0
        self._pid = pid
        self._broker = broker

    def answer(self) -> None:
        """Deal with the call that is waiting on the listener."""
        began = time.thread_time()
        with contextlib.suppress(FileNotFoundError, InterruptedError):
            call = self.listener.receive()
            if self._broker and call.name in self._broker.CALLS:
                self._broker.answer(call)
            elif self._admit(call):
                self.listener.allow(call)
            else:
                self.listener.refuse(call, errno.EPERM)
        self.cpu_seconds += time.thread_time() - began

    def _admit(self, call: SystemCall) -> bool:
        match call.name, call.arguments:
            case "clone" | "fork", _:
                return self._admit_fork()
            case "prctl", [_, _, incoming, outgoing, *_]:
                return self._admit_copy(call, (incoming & _INT, outgoing & _INT))
            case ("kill", [target, number, *_]) | ("tgkill", [target, _, number, *_]):
                return self._admit_signal(call.thread, target & _INT, number & _INT)
        return False

    def _admit_fork(self) -> bool:
        if self.order is None or self.order.forked:
            return False
        self.order.forked = True
        return True

    def _admit_copy(self, call: SystemCall, numbers: tuple[int, int]) -> bool:
        """A new copy asks to die with its parent. It gets pipes that its parent never had."""
        order = self.order
        if order is None or not order.forked or order.pid or call.thread == self._pid:
            return False
        try:
            handle = syscall(_PIDFD_OPEN, call.thread, 0)  # fails for a mere thread
        except OSError:
            return False
        try:
            for pipe, number in zip(order.pipes, numbers, strict=True):
                self.listener.give(call, pipe, number=number, flags=os.O_CLOEXEC)
        except OSError:
            os.close(handle)
            return False
        order.pid, order.handle = call.thread, handle
        return True

    def _admit_signal(self, thread: int, target: int, number: int) -> bool:
        if thread != target and not os.path.exists(f"/proc/{target}/task/{thread}"):
            return False
        self.own_signals.add((target, number))
        return True
