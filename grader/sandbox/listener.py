"""System calls that the kernel holds for a worker until we answer (seccomp user notification)."""

import contextlib
import fcntl
import os
import struct
from typing import NamedTuple

from grader.sandbox.syscalls import Architecture

_RECEIVE, _SEND, _IS_VALID, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40082102, 0x40182103
_REQUEST = struct.Struct("=QIIiIQ6Q")
_RESPONSE = struct.Struct("=QqiI")
_NEW_DESCRIPTOR = struct.Struct("=QIIII")
_CONTINUE, _AT_GIVEN_NUMBER = 1, 1


class SystemCall(NamedTuple):
    ticket: int
    thread: int
    name: str
    arguments: list[int]


class Listener:
    """Each method raises FileNotFoundError if a signal or the worker's death withdrew the call."""

    def __init__(self, descriptor: int, architecture: Architecture) -> None:
        self.descriptor = descriptor
        self._names = architecture.names

    def close(self) -> None:
        os.close(self.descriptor)

    def receive(self) -> SystemCall:
        request = bytearray(_REQUEST.size)
        fcntl.ioctl(self.descriptor, _RECEIVE, request)
        ticket, thread, _, number, _, _, *arguments = _REQUEST.unpack(request)
        return SystemCall(ticket, thread, self._names[number], arguments)

    def confirm(self, call: SystemCall) -> None:
        """The caller still waits, so what was opened by its ID is not a stranger's."""
        self._tell_kernel(_IS_VALID, struct.pack("=Q", call.ticket))

    def answer(self, call: SystemCall, result: int) -> None:
        self._respond(call, result, 0, 0)

    def refuse(self, call: SystemCall, error: int) -> None:
        self._respond(call, 0, error, 0)

    def allow(self, call: SystemCall) -> None:
        """Safe only for a call that was judged by its registers, which cannot change meanwhile."""
        self._respond(call, 0, 0, _CONTINUE)

    def give(
        self, call: SystemCall, ours: int, *, number: int | None = None, flags: int = 0
    ) -> int:
        """Put a descriptor into the caller, and return its number there."""
        placing = 0 if number is None else _AT_GIVEN_NUMBER
        request = _NEW_DESCRIPTOR.pack(call.ticket, placing, ours, number or 0, flags)
        return self._tell_kernel(_ADD_DESCRIPTOR, request)

    def _respond(self, call: SystemCall, result: int, error: int, flags: int) -> None:
        self._tell_kernel(_SEND, _RESPONSE.pack(call.ticket, result, -error, flags))

    def _tell_kernel(self, command: int, request: bytes) -> int:
        """A call is received only once, so a signal to us must not leave it unanswered."""
        while True:
            with contextlib.suppress(InterruptedError):
                return int(fcntl.ioctl(self.descriptor, command, bytearray(request)))
