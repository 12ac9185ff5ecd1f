"""Keeps deep recursion within the C stack, whose overflow would end the process without a word.

Python 3.10 uses that stack for every call, and 3.11 for calls that pass through C, as those of a
cached function do. Later versions guard it themselves.
"""

import sys
from collections.abc import Callable

if sys.platform != "win32":
    import resource

_GUARDS_ITSELF = sys.version_info >= (3, 12)
# Of stack and heap together. On 3.11 plain calls take no stack, so a tighter figure would refuse
# depths that work in plain Python.
_BYTES_PER_LEVEL = 2500 if sys.version_info < (3, 11) else 1500
_LEAST_LEVELS = 10_000


def run_with_deep_stack(function: Callable[[], object], megabytes: int) -> None:
    """The stack may take as much of the memory limit as it needs, where it can grow."""
    size = megabytes << 20
    if not _GUARDS_ITSELF:
        _cap_recursion_limit(max(size // _BYTES_PER_LEVEL, _LEAST_LEVELS))
    if sys.platform == "linux":
        _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
        allowed = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
        resource.setrlimit(resource.RLIMIT_STACK, (allowed, ceiling))
    if sys.platform == "win32" and not _GUARDS_ITSELF:
        _run_in_fiber(function, size)
    else:
        function()


def _cap_recursion_limit(levels: int) -> None:
    """Code is told the limit that it asked for, and meets a RecursionError no later than this."""
    set_real_limit, asked = sys.setrecursionlimit, sys.getrecursionlimit()

    def setrecursionlimit(limit: int, /) -> None:
        nonlocal asked
        set_real_limit(limit)  # raises Python's own errors
        set_real_limit(min(limit, levels))
        asked = limit

    def getrecursionlimit() -> int:
        return asked

    vars(sys).update(setrecursionlimit=setrecursionlimit, getrecursionlimit=getrecursionlimit)


if sys.platform == "win32":

    def _run_in_fiber(function: Callable[[], object], size: int) -> None:
        """A thread's stack is fixed there, at 2 MB for 3.10. A fiber is a new one for this thread.

        It is no new thread, so code that must be in the main thread still is.
        """
        import ctypes

        pointer, kernel = ctypes.c_void_p, ctypes.WinDLL("kernel32")
        kernel.ConvertThreadToFiber.restype = kernel.CreateFiberEx.restype = pointer
        original = pointer(kernel.ConvertThreadToFiber(None))
        failures: list[BaseException] = []

        def run_and_switch_back(_: object) -> None:
            try:
                function()
            except BaseException as error:
                failures.append(error)
            kernel.SwitchToFiber(original)

        start = ctypes.WINFUNCTYPE(None, pointer)(run_and_switch_back)
        fiber = kernel.CreateFiberEx(ctypes.c_size_t(0), ctypes.c_size_t(size), 0, start, None)
        if original and fiber:
            kernel.SwitchToFiber(pointer(fiber))
        else:
            function()
        if failures:
            raise failures[0]
