"""One writer at a time, among processes and threads. The system frees a killed holder's lock."""

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import UserError

_PATIENCE = 120  # seconds
_BUSY = (errno.EACCES, errno.EAGAIN)

if sys.platform == "win32":
    import msvcrt

    def _set_lock(descriptor: int, taken: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if taken else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _set_lock(descriptor: int, taken: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if taken else fcntl.LOCK_UN)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    # The file stays: a waiter must find the very file that the holder locked.
    path = folder / ".lock"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    except OSError as error:
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. Check its permissions, then try again."
        ) from error
    with file:
        _acquire(file.fileno(), path)
        try:
            yield
        finally:
            _set_lock(file.fileno(), taken=False)


def _acquire(descriptor: int, path: Path) -> None:
    give_up = time.monotonic() + _PATIENCE
    while True:
        try:
            return _set_lock(descriptor, taken=True)
        except OSError as error:
            if error.errno not in _BUSY:
                raise UserError(
                    f"Cannot lock {path}: {error.strerror}. Keep the course on a local disk."
                ) from error
            if time.monotonic() > give_up:
                raise UserError(
                    f"Another grader command is still writing in {path.parent}. "
                    "Try again when it has finished."
                ) from error
        time.sleep(0.01)
