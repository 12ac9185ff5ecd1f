"""What a Dask worker keeps for one class run: its plan, and a sandbox for each thread."""

import asyncio
import os
import pkgutil
import re
import threading
import time
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Protocol

from distributed import Worker, WorkerPlugin, get_worker

from grader.errors import GraderError, UserError
from grader.grading.judging import LocalJudging, ReplaceableRunner, Request
from grader.plan.model import Plan
from grader.plan.notebook_packages import require_notebook_packages
from grader.plan.packages import require_packages
from grader.plan.support import Support, SupportFault
from grader.planner.stored import load_plan
from grader.records import from_json, to_json
from grader.rules.style.rule import require_same_ruff
from grader.runner.runner import Runner
from grader.sandbox.interpreter import package_folders
from grader.spec.model import Materials

# A run that was killed never closes its plugin. One that was only quiet sends its plan again.
IDLE_SECONDS = 600.0
_IMPORT = re.compile(rb"\b(?:import|from)[ \t]+(\w+)")


@dataclass(frozen=True)
class ServiceReply:
    answer: str | None = None
    error: str = ""
    unforeseen: str = ""  # the exception's name, when `error` is its traceback


class Service(Protocol):
    """One thread's work in a run. It is made from the plan, a runner and the run's shared text."""

    def answer(self, request: str) -> str: ...

    def close(self) -> None: ...


class JudgingService:
    def __init__(self, plan: Plan, runner: ReplaceableRunner, shared: str) -> None:
        self._judging = LocalJudging(plan, runner)

    def answer(self, request: str) -> str:
        return to_json(self._judging.judge(from_json(Request, request)))

    def close(self) -> None:
        self._judging.close()


class RunPlugin(WorkerPlugin):
    """As a plugin of this worker alone, it ends with the worker and is unknown to the scheduler."""

    def __init__(
        self, plan: Plan, hidden: Sequence[Path], level: str, service: str, shared: str
    ) -> None:
        self._make_service = pkgutil.resolve_name(service)
        self._shared = shared
        self._plan = plan
        self._hidden = hidden
        self._level = level
        self._lock = threading.Lock()
        self._idle: dict[int, Service] = {}  # by thread
        self._closed = False
        _load_support(plan.materials)
        self.last_used = time.monotonic()

    def answer(self, request: str) -> ServiceReply:
        thread = threading.get_ident()
        with self._lock:
            self.last_used = time.monotonic()
            service = self._idle.pop(thread, None)
        if service is None:
            runner = ReplaceableRunner(self._hidden, self._level)
            service = self._make_service(self._plan, runner, self._shared)
        try:
            return ServiceReply(service.answer(request))
        except GraderError as error:
            return ServiceReply(error=str(error))
        except Exception as error:
            return ServiceReply(error=traceback.format_exc(), unforeseen=type(error).__name__)
        finally:
            with self._lock:
                if self._closed:
                    service.close()
                else:
                    self._idle[thread] = service

    def teardown(self, worker: Worker) -> None:
        """A thread that is judging closes its own sandbox when it is done."""
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.popitem()[1].close()


async def confinement(hidden: Sequence[str]) -> tuple[str, list[str]]:
    """This machine's level, and why it is no stronger."""

    def prove() -> tuple[str, list[str]]:
        with Runner(_hidden_here(hidden)) as runner:
            return runner.sandbox.level, runner.sandbox.shortfalls

    return await asyncio.to_thread(prove)


def is_open(run: str, dask_worker: Worker) -> bool:
    return run in dask_worker.plugins


async def open_for(
    run: str,
    plan: bytes,
    hidden: Sequence[str],
    level: str,
    packages: Sequence[str],
    service: str,
    shared: str,
    dask_worker: Worker,
) -> None:
    def make() -> RunPlugin:
        if missing := sorted(set(packages) - _installed(packages)):
            raise UserError(f"The assignment imports {', '.join(missing)}. Install that there.")
        loaded = load_plan(plan, "The plan")
        require_packages(loaded.assignment)
        require_notebook_packages(loaded.assignment, loaded.materials)
        require_same_ruff(loaded)
        return RunPlugin(loaded, _hidden_here(hidden), level, service, shared)

    await dask_worker.plugin_add(await asyncio.to_thread(make), run)
    await _close_when_idle(run, dask_worker)


async def close_for(run: str, dask_worker: Worker) -> None:
    if is_open(run, dask_worker):
        await dask_worker.plugin_remove(run)


def judge(run: str, request: str) -> str | None:
    """A `ServiceReply`, or None if this worker has yet to get the run's plan."""
    plugin = get_worker().plugins.get(run)
    if not isinstance(plugin, RunPlugin):
        return None
    return to_json(plugin.answer(request))


def packages_used(materials: Materials) -> list[str]:
    """What the course's code imports from site-packages. Without it, right work would fail."""
    folders = materials.reference, materials.starter, materials.provided, materials.variants
    sources = [data for files in folders for path, data in files.items() if path.endswith(".py")]
    names = _IMPORT.findall(b"\n".join([materials.support.encode(), *sources]))
    return sorted(_installed({name.decode() for name in names}))


def _installed(modules: Iterable[str]) -> set[str]:
    return {name for name in modules if PathFinder.find_spec(name, package_folders())}


async def _close_when_idle(run: str, worker: Worker) -> None:
    if isinstance(plugin := worker.plugins.get(run), RunPlugin):
        left = plugin.last_used + IDLE_SECONDS - time.monotonic()
        if left > 0:
            worker.loop.call_later(left, _close_when_idle, run, worker)
        else:
            await close_for(run, worker)


def _hidden_here(hidden: Sequence[str]) -> list[Path]:
    """The course's paths, where this machine sees the course."""
    paths = [Path(path) for path in hidden]
    return paths if any(map(os.path.exists, paths)) else []


def _load_support(materials: Materials) -> None:
    try:
        with Runner() as runner, Support(runner, materials) as support:
            support.load()
    except SupportFault as fault:
        raise UserError(f"support.py fails there with {fault}.") from fault
