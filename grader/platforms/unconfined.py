"""What can still be done to hide the answers where students' code cannot be confined."""

import contextlib
import ctypes
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.files import write_file

_PR_SET_DUMPABLE = 4


@contextlib.contextmanager
def answers_hidden(files: Sequence[Path]) -> Iterator[None]:
    """Holds `files` in memory meanwhile. They are put back, so that staff can run a job again."""
    # Closes this process's memory and pipes to its user's other processes, unless that is root.
    with contextlib.suppress(AttributeError):
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(0))
    contents = {path: path.read_bytes() for path in files}
    for path in contents:
        path.unlink()
    try:
        yield
    finally:
        for path, content in contents.items():
            write_file(path, content)
