"""Keeps this process's environment from other users, on systems that show it to all (gVisor)."""

import contextlib
import ctypes
import os

_STACK_TOP_SLACK = 1 << 16  # the program's path and some padding lie above the environment


def hide_environment() -> None:
    """Blank what /proc/self/environ shows. The variables themselves stay as they are."""
    with contextlib.suppress(OSError, StopIteration):  # the canary will find it still readable
        with open("/proc/self/environ", "rb") as file:
            shown = file.read()
        if not shown.strip(b"\0"):
            return
        with open("/proc/self/maps", "rb") as maps:
            stack = next(line for line in maps if line.endswith(b"[stack]\n"))
        bottom, top = (int(address, 16) for address in stack.split()[0].split(b"-"))
        start = max(bottom, top - len(shown) - _STACK_TOP_SLACK)
        offset = ctypes.string_at(start, top - start).rfind(shown)
        if offset >= 0:
            for name, value in os.environ.items():
                os.putenv(name, value)  # the C library then has its own copy
            ctypes.memset(start + offset, 0, len(shown))
