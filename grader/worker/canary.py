"""Tries, from inside a confined worker, what students must and must not be able to do."""

import _socket
import os
from collections.abc import Callable

from grader.worker.channel import Channel
from grader.worker.copies import Copier


def report_faults(channel: Channel) -> None:
    """Answer each request with a line of what is wrong, if anything. None asks for a copy."""
    copier = Copier(channel)
    while True:
        request = channel.read()
        if request is None:
            copier.fork()
        else:
            channel.write(", ".join(_faults(*request)).encode("ascii"))


def _faults(secrets: list[str], closed: list[str], environment: str, outside: str) -> list[str]:
    # A folder that cannot be listed may still be open to one who knows its files' names.
    exposed = [path for path in secrets if _works(_touch, path, os.O_RDONLY)]
    exposed += [path for path in closed if os.access(path, os.X_OK)]
    if _shows_anything(environment):
        exposed.append(environment)
    needed = {
        "read the standard library": _works(_touch, os.__file__, os.O_RDONLY),
        "write a scratch file": _works(_touch, "canary", os.O_WRONLY | os.O_CREAT),
        "signal itself": _works(os.kill, os.getpid(), 0),
    }
    barred = {
        "write outside": _works(_touch, outside, os.O_WRONLY | os.O_CREAT),
        "make a socket": _works(_socket.socket),
        "signal its parent": _works(os.kill, os.getppid(), 0),
        "leave its process group": _works(os.setpgid, 0, 0),
        "start a process": _works(lambda: os.fork() or os._exit(0)),
    }
    faults = [f"cannot {action}" for action, works in needed.items() if not works]
    faults += [f"can {action}" for action, works in barred.items() if works]
    faults += [f"can read {path!a}" for path in sorted(set(exposed))]
    return faults


def _shows_anything(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return bool(file.read().strip(b"\0"))
    except OSError:
        return False


def _touch(path: str, flags: int) -> None:
    os.close(os.open(path, flags, 0o600))


def _works(action: Callable[..., object], *arguments: object) -> bool:
    try:
        action(*arguments)
    except OSError:
        return False
    return True
