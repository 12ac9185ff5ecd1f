"""What can still be done to hide the answers where students' code cannot be confined."""

import contextlib
import ctypes
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.files import write_file
from grader.sandbox.process import Worker
from grader.sandbox.sandbox import Sandbox
from grader.spec.model import Materials

_PR_SET_DUMPABLE = 4


@contextlib.contextmanager
def answers_hidden(files: Sequence[Path], materials: Materials, sandbox: Sandbox) -> Iterator[None]:
    """Holds `files` in memory meanwhile. They are put back, so that staff can run a job again."""
    # Closes this process's memory and pipes to its user's other processes, unless that is root.
    with contextlib.suppress(AttributeError):
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(0))
    _withhold_reference(materials, sandbox)
    held = {path: path.read_bytes() for path in files}
    for path in held:
        path.unlink()
    try:
        yield
    finally:
        for path, content in held.items():
            write_file(path, content)


def _withhold_reference(materials: Materials, sandbox: Sandbox) -> None:
    """The reference's workers are sent its code, and need no copy in their open folders."""
    start = sandbox.start
    solutions = {
        name: code
        for name, code in materials.reference.items()
        if name.endswith(".py") and name not in materials.provided
    }

    def start_without_solutions(files: Mapping[str, bytes], *, memory: int) -> Worker:
        kept = {name: content for name, content in files.items() if solutions.get(name) != content}
        return start(kept, memory=memory)

    sandbox.start = start_without_solutions  # type: ignore[method-assign]
