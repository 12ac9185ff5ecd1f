"""What is done to a worker from outside is never blamed on its code, and the reverse."""

import os
import signal
import subprocess
import sys

import pytest

from grader.sandbox import process
from grader.sandbox.process import Stopped, WorkerLost

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="told apart on Linux only")

SIGNALS = ["SIGKILL", "SIGTERM", "SIGSTOP"]


@pytest.mark.parametrize("name", SIGNALS)
def test_a_signal_from_outside_is_the_machines_fault(sandbox, ask, monkeypatch, name):
    monkeypatch.setattr(process, "_STOPPED_SECONDS", 0.2)
    with sandbox.start({}, memory=256) as worker:
        ask(worker, "pass")
        os.kill(worker.pid, getattr(signal, name))
        with pytest.raises(WorkerLost, match=name):
            ask(worker, "pass", seconds=0.1)


@pytest.mark.parametrize("name", SIGNALS)
@pytest.mark.parametrize("sender", ["os.kill(os.getpid(), {})", "signal.raise_signal({})"])
def test_a_signal_to_itself_is_the_codes_fault(sandbox, ask, name, sender):
    with sandbox.start({}, memory=256) as worker:
        ask(worker, "import signal")
        with pytest.raises(Stopped):
            ask(worker, sender.format(f"signal.{name}"), seconds=0.1)


def test_code_may_handle_its_own_signal(sandbox, run):
    source = """
        import signal
        result = []
        signal.signal(signal.SIGTERM, lambda number, _: result.append(number))
        os.kill(os.getpid(), signal.SIGTERM)
    """
    assert run(sandbox, source) == [signal.SIGTERM]


def test_runaway_recursion_through_c_ends_in_an_error(confined, run):
    source = """
        import functools
        sys.setrecursionlimit(10**6)
        endless = functools.cache(lambda n: endless(n + 1))
        down = lambda n: n and 1 + down(n - 1)
        try:
            endless(0)
        except RecursionError:
            result = down(30_000), sys.getrecursionlimit()
    """
    assert run(confined, source, memory=128) == (30_000, 10**6)


def test_hiding_the_environment_keeps_the_variables():
    source = """
import subprocess
from grader.sandbox.hiding_environment import hide_environment
hide_environment()
print(open("/proc/self/environ").read().strip("\\0"), subprocess.getoutput("echo $TOKEN"))
"""
    environment = os.environ | {"TOKEN": "secret"}
    assert subprocess.check_output([sys.executable, "-c", source], env=environment) == b" secret\n"
