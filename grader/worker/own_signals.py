"""Where no gate sees it, keeps a signal that code sends itself from passing for an outside one."""

import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

_SIGNAL_EXIT_BASE = 128  # as in a shell
_exit, _sleep = os._exit, time.sleep

if sys.platform == "win32":
    ENDING: frozenset[int] = frozenset()
    STOPPING: frozenset[int] = frozenset()
else:
    # What people and systems send to end or stop a process, and no fault of its own causes.
    ENDING = frozenset({signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT})
    STOPPING = frozenset({signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU})


def install() -> None:
    if sys.platform != "win32":
        _replace(os, "kill", lambda pid: pid in (0, os.getpid(), -os.getpid()))
        _replace(os, "killpg", lambda group: group in (0, os.getpid()))
        _replace(signal, "pthread_kill", lambda thread: True)
        _replace(signal, "raise_signal", lambda: True)


def _replace(module: object, name: str, aims_at_itself: Callable[..., bool]) -> None:
    send = getattr(module, name)

    def send_or_act(*arguments: Any) -> None:
        *target, number = arguments
        is_unhandled = number in ENDING | STOPPING and not signal.getsignal(number)
        if not (is_unhandled and aims_at_itself(*target)):
            send(*arguments)
        elif number in ENDING:
            _exit(_SIGNAL_EXIT_BASE + number)
        else:
            while True:
                _sleep(60)

    setattr(module, name, send_or_act)
