"""The system calls with which a forked worker gives up its rights, for good.

The rules themselves are drawn up by the parent, in `grader.sandbox`. All that can be is made
ready in the zygote, because each page that a fork touches has to be copied.
"""

import ctypes
import os
import struct

_LANDLOCK_RESTRICT_SELF = 446
PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 4, 36, 38
_CAPABILITY_VERSION_3 = 0x20080522
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_SIGKILL = 9

# Stands in a filter for the worker's process ID, which is known only after the fork.
OWN_PID = 0x7FEDCBA9
NOBODY = 65534

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset
_fork = ctypes.PyDLL(None, use_errno=True).fork
_ZERO = ctypes.c_ulong(0)


def syscall(number: int, *arguments: object) -> int:
    return _checked(_syscall(number, *arguments))


def fork() -> int:
    """Unlike `os.fork`, it runs no hooks that would make the copy differ. For one thread only."""
    return _checked(_fork())


def die_with(parent: int, channel: tuple[int, int] = (0, 0)) -> None:
    """The kernel ignores `channel`. A copy's gate reads it, and puts new pipes at those numbers."""
    _checked(_prctl(PR_SET_PDEATHSIG, _SIGKILL, *channel, _ZERO))
    if os.getppid() != parent:
        raise ProcessLookupError("its parent is gone")


def adopt_orphans() -> None:
    """gVisor refuses, and needs none, since no copies are made there."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, _ZERO, _ZERO, _ZERO)


def enter_landlock(ruleset: int) -> None:
    syscall(_LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def become_nobody() -> None:
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
    Capabilities(0).apply()
    # Other workers are the same user, and could otherwise reach this one through /proc.
    _checked(_prctl(_PR_SET_DUMPABLE, 0, _ZERO, _ZERO, _ZERO))


def forbid_new_privileges() -> None:
    _checked(_prctl(_PR_SET_NO_NEW_PRIVS, 1, _ZERO, _ZERO, _ZERO))


class Capabilities:
    """The set that a worker is left with."""

    def __init__(self, kept: int) -> None:
        self._header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
        self._sets = struct.pack("6I", kept, kept, 0, 0, 0, 0)

    def apply(self) -> None:
        _checked(_capset(self._header, self._sets))


class Filter:
    """A compiled seccomp filter."""

    def __init__(self, seccomp: int, code: bytes) -> None:
        self._seccomp = seccomp
        self._words = (ctypes.c_uint32 * (len(code) // 4)).from_buffer_copy(code)
        self._pid_slots = [slot for slot, word in enumerate(self._words) if word == OWN_PID]
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._words))

    def apply(self) -> None:
        for slot in self._pid_slots:
            self._words[slot] = os.getpid()
        syscall(self._seccomp, _SET_MODE_FILTER, 0, self._program)

    def listen(self) -> int:
        """Apply the filter, and return the descriptor on which its questions arrive."""
        return syscall(self._seccomp, _SET_MODE_FILTER, _NEW_LISTENER, self._program)


def _checked(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result
