import ast
import contextlib
import os
import textwrap
from pathlib import Path

import pytest

from grader.sandbox.sandbox import Sandbox

HERE = Path(__file__).parent
FAULTS = ("landlock: can", "broker: can")


@contextlib.contextmanager
def opened(level, entry="sandbox_puppet:obey", hidden=()):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_CONFINEMENT", level)
        patch.setenv("COURSE_TOKEN", "secret")
        patch.syspath_prepend(HERE)
        with Sandbox(entry, hidden=hidden) as sandbox:
            yield sandbox


@contextlib.contextmanager
def proven(level):
    with opened(level) as sandbox:
        if sandbox.level != level or any("broker" in why for why in sandbox.shortfalls):
            # A canary that got out, or could not work, is a fault and not a missing feature.
            assert not [why for why in sandbox.shortfalls if why.startswith(FAULTS)]
            pytest.skip(f"this system does not offer {level}: {sandbox.shortfalls}")
        yield sandbox


@pytest.fixture
def open_sandbox():
    return opened


@pytest.fixture(scope="module", params=["landlock", "seccomp", "none"])
def sandbox(request):
    with proven(request.param) as sandbox:
        yield sandbox


@pytest.fixture(scope="module", params=["landlock", "seccomp"])
def confined(request):
    with proven(request.param) as sandbox:
        yield sandbox


@pytest.fixture
def ask():
    """Run code in a worker. Gives its `result`, or the name of the exception that it raised."""

    def ask(worker, source, seconds=20):
        worker.send("import os, sys\n" + textwrap.dedent(source))
        return ast.literal_eval(worker.receive(seconds).decode("ascii"))

    return ask


@pytest.fixture
def run(ask):
    def run(sandbox, source, files=None, memory=256, seconds=20):
        with sandbox.start(files or {}, memory=memory) as worker:
            return ask(worker, source, seconds)

    return run


@pytest.fixture
def is_alive():
    if not os.path.isdir("/proc/self"):
        pytest.skip("looking for processes needs /proc")

    def is_alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2][:1] != b"Z"
        except OSError:
            return False

    return is_alive
