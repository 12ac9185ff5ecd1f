"""Forks copies of a loaded worker, so that each test starts from the same state with no new load.

The grader's gate allows one fork for each copy that it asks for, and pauses this worker while the
copy lives.
"""

import contextlib
import os
import select
import signal
import stat
import sys
from functools import cached_property

from grader.worker.channel import Channel

if sys.platform == "linux":  # elsewhere no copy is ever asked for
    import resource

    from grader.worker import confinement

    _TIMERS = (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)


class Copier:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._last_copy = 0

    def fork(self) -> None:
        """Returns in the copy and in the original. An empty line says that none can be made."""
        if self._last_copy:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self._last_copy, 0)
        if self._offsets is None:
            self._channel.write(b"")
            return
        for descriptor, offset in self._offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)
        parent = os.getpid()
        self._last_copy = confinement.fork()
        if not self._last_copy:
            confinement.die_with(parent, self._channel.descriptors)

    @cached_property
    def _offsets(self) -> dict[int, int] | None:
        """Where each open file stands, which copies share. None if a copy would not be true."""
        if any(signal.getitimer(timer)[0] for timer in _TIMERS):
            return None
        if signal.getsignal(signal.SIGCHLD) is not signal.SIG_DFL:
            return None
        offsets = {}
        for descriptor in _open_descriptors():
            if descriptor in self._channel.descriptors:
                continue
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode) and status.st_nlink:
                offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
            elif descriptor > 2 and not stat.S_ISCHR(status.st_mode):
                return None  # a pipe or a deleted file would carry one test's data to the next
        return offsets


def _open_descriptors() -> list[int]:
    poll = select.poll()
    possible = range(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
    for descriptor in possible:
        poll.register(descriptor, 0)
    closed = {descriptor for descriptor, events in poll.poll(0) if events & select.POLLNVAL}
    return [descriptor for descriptor in possible if descriptor not in closed]
