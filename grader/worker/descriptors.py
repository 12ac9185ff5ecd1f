"""Files behind descriptors 0, 1 and 2, for code that goes round `sys.stdin` and `sys.stdout`."""

import os
import sys
from functools import cache


class Descriptors:
    """Nothing is remembered of the files, since a forked copy of this process may change them."""

    def __init__(self, folder: str) -> None:
        self._keyboard = _nameless_file(folder, 0)
        self._screen = _nameless_file(folder, os.O_APPEND)
        self._nowhere = _above_standard(os.open(os.devnull, os.O_WRONLY))

    def reset(self, typed: bytes) -> None:
        """Also opens them again, since `open(0).read()` closes its descriptor."""
        for standard, ours in enumerate((self._keyboard, self._screen, self._nowhere)):
            os.dup2(ours, standard)
        _empty(self._screen)
        _empty(self._keyboard)
        if typed:
            with open(self._keyboard, "wb", closefd=False) as keyboard:
                keyboard.write(typed)
            self.move_to(0)

    def position(self) -> int:
        """How much of the input has been read."""
        return os.lseek(self._keyboard, 0, os.SEEK_CUR)

    def move_to(self, position: int) -> None:
        os.lseek(self._keyboard, position, os.SEEK_SET)

    def take_output(self, most: int) -> bytes:
        size = os.lseek(self._screen, 0, os.SEEK_END)
        if not size:
            return b""
        os.lseek(self._screen, 0, os.SEEK_SET)
        written = os.read(self._screen, min(size, most))
        _empty(self._screen)
        return written


@cache
def descriptors(folder: str) -> Descriptors:
    """One set serves all the programs that a worker loads."""
    return Descriptors(folder)


def _nameless_file(folder: str, flags: int) -> int:
    flags |= os.O_RDWR | os.O_CREAT | os.O_EXCL
    name = f".stream-{os.urandom(8).hex()}"
    if sys.platform == "win32":  # an open file keeps its name there, so it lies beside the folder
        flags |= os.O_TEMPORARY | os.O_BINARY
        return _above_standard(os.open(os.path.join(folder, os.pardir, name), flags))
    path = os.path.join(folder, name)
    descriptor = os.open(path, flags, 0o600)
    os.unlink(path)
    return _above_standard(descriptor)


def _above_standard(descriptor: int) -> int:
    return descriptor if descriptor > 2 else _above_standard(os.dup(descriptor))


def _empty(descriptor: int) -> None:
    if os.lseek(descriptor, 0, os.SEEK_END):
        os.ftruncate(descriptor, 0)
        os.lseek(descriptor, 0, os.SEEK_SET)
