"""Runs commands, and counts the time of every process that they start. Linux only."""

import contextlib
import ctypes
import os
import re
import resource
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks import WORK, BenchmarkError

_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    exit_codes: Sequence[int] = (0,)


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float = 0  # the main process's peak, if it was watched


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    allowed = cores()
    os.sched_setaffinity(0, allowed[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def measure(commands: Sequence[Command], *, watch_memory: bool = False) -> Cost:
    """Runs as many of the commands at once as there are cores."""
    # A process that outlives its parent becomes our child, so that its time is not lost.
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise BenchmarkError("This system will not let the benchmark count orphaned processes.")
    cpu, start = _children_cpu(), time.perf_counter()
    with ThreadPoolExecutor(len(cores())) as pool:
        peaks = list(pool.map(lambda command: run(command, watch_memory=watch_memory), commands))
    wall = time.perf_counter() - start
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(wall, _children_cpu() - cpu, max(peaks))


def medians(repeats: int, *trials: Callable[[], Cost]) -> list[Cost]:
    """The trials take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [
        Cost(statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def run(command: Command, *, watch_memory: bool = False) -> float:
    """Gives the process's peak memory in megabytes, or 0 if it is not watched."""
    WORK.mkdir(exist_ok=True)
    peaks, ended = [0.0], threading.Event()
    with subprocess.Popen(
        command.arguments,
        cwd=WORK,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        if watch_memory:
            threading.Thread(target=_watch, args=(process.pid, peaks, ended), daemon=True).start()
        output = process.communicate()[0].decode("utf-8", "replace")
        ended.set()
    if process.returncode not in command.exit_codes:
        words = " ".join(map(str, command.arguments))
        raise BenchmarkError(f"`{words}` ended with {process.returncode}:\n{output[-2000:]}")
    return max(peaks)


def _environment() -> dict[str, str]:
    """Without settings that would slow one side, such as PYTHONDONTWRITEBYTECODE."""
    ignored = ("PYTHON", "PYTEST", "GITHUB_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    return kept | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def _watch(pid: int, peaks: list[float], ended: threading.Event) -> None:
    # The peak that wait() reports is the largest of the whole family, not the process's own.
    with contextlib.suppress(OSError):
        while not ended.wait(0.02):
            if found := re.search(rb"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_bytes()):
                peaks.append(int(found[1]) * 1024 / 1e6)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
