"""Tries, from inside a confined worker, what students must and must not be able to do."""

import _socket
import os
from collections.abc import Callable

from grader.worker.channel import Channel


def sing(channel: Channel) -> None:
    """Write one line that lists what is wrong with the confinement: empty if nothing is."""
    secrets, closed, outside = channel.read()
    # A folder that cannot be listed may still be open to one who knows its files' names.
    exposed = [path for path in secrets if _works(_touch, path, os.O_RDONLY)]
    exposed += [path for path in closed if os.access(path, os.X_OK)]
    needed = {
        "read the standard library": _works(_touch, os.__file__, os.O_RDONLY),
        "write a scratch file": _works(_touch, "canary", os.O_WRONLY | os.O_CREAT),
    }
    barred = {
        "write outside": _works(_touch, outside, os.O_WRONLY | os.O_CREAT),
        "make a socket": _works(_socket.socket),
        "signal its parent": _works(os.kill, os.getppid(), 0),
        "start a process": _works(lambda: os.fork() or os._exit(0)),
    }
    faults = [f"cannot {deed}" for deed, works in needed.items() if not works]
    faults += [f"can {deed}" for deed, works in barred.items() if works]
    faults += [f"can read {path!a}" for path in sorted(set(exposed))]
    channel.write(", ".join(faults).encode("ascii"))


def _touch(path: str, flags: int) -> None:
    os.close(os.open(path, flags, 0o600))


def _works(deed: Callable[..., object], *arguments: object) -> bool:
    try:
        deed(*arguments)
    except OSError:
        return False
    return True
