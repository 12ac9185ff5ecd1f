"""What a worker is using, as seen from outside, where its code cannot lie."""

import contextlib
import mmap
import os
import sys
import time

from grader.worker.startup import DISK_BYTES

# Without a view of another process's CPU clock, allow for a machine that is this much overloaded.
_WALL_SLACK = 5
_HAS_PROC = sys.platform == "linux"
_EXIT_STATUS_FIELD = 49  # counted from the state
_SIGKILL = 9


def cpu_seconds(pid: int) -> float:
    """A clock that runs only while the process does, so that a busy machine costs it nothing."""
    if not _HAS_PROC:
        return time.monotonic() / _WALL_SLACK
    try:
        return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid(3) would give.
    except OSError:
        return 0.0  # It has ended, as the next read will show.


def threads(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task") if _HAS_PROC else []
    except OSError:
        return []


def is_asleep(pid: int) -> bool:
    """Whether no thread is running, queueing for a core or waiting for the disk."""
    states = _states(pid)
    return bool(states) and states.isdisjoint((b"R", b"D"))


def is_stopped(pid: int) -> bool:
    """By a signal, or by a debugger."""
    return not _states(pid).isdisjoint((b"T", b"t"))


def _states(pid: int) -> set[bytes]:
    states = set()
    for thread in threads(pid):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/stat", "rb") as stat:
            states.add(stat.read().rpartition(b") ")[2][:1])
    return states


def address_space(pid: int) -> int:
    try:
        with open(f"/proc/{pid}/statm", "rb", buffering=0) as sizes:
            return int(sizes.read().split()[0]) * mmap.PAGESIZE
    except (OSError, IndexError):
        return 0


def exit_code(pid: int) -> int:
    """Of a process that has ended and is yet to be reaped. One that is gone counts as killed."""
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as stat:
            fields = stat.read().rpartition(b") ")[2].split()
        return os.waitstatus_to_exitcode(int(fields[_EXIT_STATUS_FIELD]))
    except (OSError, IndexError, ValueError):
        return -_SIGKILL


def unlisted_bytes(pid: int, folder: str) -> int:
    """The size of files deleted from `folder` that the process keeps alive, open or mapped."""
    sizes: dict[int, int] = {}
    for thread in threads(pid)[:2]:  # The first may have exited, and then shows nothing.
        view = f"/proc/{pid}/task/{thread}"
        with contextlib.suppress(OSError):
            with open(f"{view}/maps", "rb") as maps:
                for line in maps:
                    if line.endswith(b" (deleted)\n") and os.fsencode(folder) in line:
                        # Its size cannot be seen unless it is open too, so assume plenty.
                        sizes.setdefault(int(line.split()[4]), DISK_BYTES)
            for descriptor in os.listdir(f"{view}/fd"):
                with contextlib.suppress(OSError):
                    file = os.stat(f"{view}/fd/{descriptor}")
                    if file.st_nlink == 0:
                        sizes[file.st_ino] = file.st_size
    return sum(sizes.values())
