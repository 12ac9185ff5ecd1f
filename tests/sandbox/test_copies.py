"""A worker forks only when asked, and its copy is confined, measured and ended as it is."""

import itertools
import os
import signal
import sys
from pathlib import Path

import pytest

from grader.sandbox.process import CannotCopy, Stopped, WorkerLost

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="copies are made on Linux only")


@pytest.fixture
def template(confined, ask):
    assert confined.makes_copies
    with confined.start({"data": b"one\ntwo\n"}, memory=256) as worker:
        ask(worker, "seen = []; file = open('data', 'rb', 0); file.read(4)")
        worker.remember_folder()
        yield worker


def test_each_copy_starts_from_the_same_state(template, ask):
    source = "seen.append(1); result = seen, file.read(), os.listdir(); os.makedirs('new/folder')"
    for _ in range(3):
        with template.copy(None) as copy:
            assert ask(copy, source) == ([1], b"two\n", ["data"])
        assert template.restore_folder()


@pytest.mark.parametrize("change", ["open('data', 'r+b', 0).write(b'ONE')", "os.remove('data')"])
def test_a_changed_file_is_noticed(template, ask, change):
    with template.copy(None) as copy:
        assert ask(copy, change) is None
    assert not template.restore_folder()


def test_a_signal_to_the_grader_loses_no_answer(template, ask, monkeypatch):
    import fcntl

    ioctl, interrupts = fcntl.ioctl, itertools.cycle([True, False])

    def interrupted_at_first(*arguments):
        if next(interrupts):
            raise InterruptedError
        return ioctl(*arguments)

    monkeypatch.setattr(fcntl, "ioctl", interrupted_at_first)
    with template.copy(None) as copy:
        assert ask(copy, "result = open('data').read()") == "one\ntwo\n"


def test_a_copy_is_confined(template, ask, tmp_path):
    (tmp_path / "answers").write_text("42")
    with template.copy(None) as copy:
        for action in (
            "os.fork() or os._exit(0)",
            "os.kill(os.getppid(), 0)",
            f"open({str(tmp_path / 'answers')!r})",
            "import _socket; _socket.socket()",
        ):
            assert ask(copy, action) == "PermissionError", action
        assert ask(copy, "os.setsid()") == "OSError"
        assert ask(copy, "bytes(300 << 20)") == "MemoryError"


def test_one_request_allows_one_fork(template):
    template.send(
        """
from grader.worker import confinement
channel.read()
if os.fork() == 0:
    try:
        second = os.fork() or os._exit(0)
    except OSError as error:
        second = type(error).__name__
    confinement.die_with(os.getppid(), channel.descriptors)
    result = second
else:
    channel.read()
"""
    )
    with template.copy(None) as copy:
        assert copy.receive(20) == b"'PermissionError'"


def test_a_copy_that_does_not_report_ends_with_its_worker(template, is_alive):
    template.send(
        "import time\nchannel.read()\nchild = os.fork() or time.sleep(20) or os._exit(0)\n"
        "open('child', 'w').write(str(child))"
    )
    with pytest.raises(CannotCopy):
        template.copy(None)
    child = int(Path(f"/proc/{template.pid}/cwd/child").read_text())
    assert is_alive(child)
    template.close()
    assert not os.path.exists(f"/proc/{child}")


@pytest.mark.parametrize(
    ("source", "reason", "detail"),
    [
        ("sum(range(10**9))", "time", ""),
        ("os._exit(7)", "crash", "exit code 7"),
        ("os.abort()", "crash", "SIGABRT"),
        ("os.kill(os.getpid(), 9)", "crash", "SIGKILL"),
        ("for n in 'abc': open(n, 'wb').truncate(30 << 20)\nchannel.read()", "disk", ""),
    ],
)
def test_a_copy_that_runs_away_costs_only_itself(template, ask, source, reason, detail):
    with template.copy(None) as copy, pytest.raises(Stopped) as stop:
        ask(copy, source, seconds=0.1 if reason == "time" else 20)
    assert (stop.value.reason, stop.value.detail) == (reason, detail)
    assert template.restore_folder()
    with template.copy(None) as copy:
        assert ask(copy, "result = seen") == []


@pytest.mark.parametrize(
    "state",
    [
        "import _thread, time; _thread.start_new_thread(time.sleep, (20,))",
        "pipe = os.pipe()",
        "import signal; signal.alarm(99)",
        "import tempfile; spool = tempfile.TemporaryFile()",
    ],
)
def test_a_worker_that_a_copy_would_not_match_goes_on_itself(template, ask, state):
    assert ask(template, state) is None
    assert template.copy(None) is None
    assert ask(template, "result = seen") == []


def test_a_worker_killed_from_outside_takes_its_copy_along(template, ask):
    with template.copy(None) as copy:
        ask(copy, "pass")
        os.kill(template.pid, signal.SIGKILL)
        with pytest.raises(WorkerLost):
            copy.receive(20)


def test_a_lock_is_no_signal_to_another_worker(confined, template, ask, run):
    lock = "import fcntl; library = open(os.__file__); fcntl.flock(library, 6); result = 'locked'"
    assert ask(template, lock) == run(confined, lock) == "locked"
