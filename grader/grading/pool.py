"""Runs tasks in several processes, and loses none when a process dies."""

import contextlib
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Task = TypeVar("Task")
Done = TypeVar("Done")

_work: Callable[[Any], Any]  # of this process, when it is one of the pool's


def map_unordered(
    work: Callable[[Task], Done],
    tasks: Sequence[Task],
    jobs: int | None,
    give_up: Callable[[Task], Done],
) -> Iterator[Done]:
    """The results, in any order. Each process has its own copy of `work`, which may keep state.

    `jobs` defaults to all cores. `give_up` answers for a task whose process died twice.
    """
    jobs = min(jobs or _cores(), len(tasks))
    if jobs <= 1:
        yield from map(work, tasks)
        return
    waiting = deque(tasks)
    while waiting:
        suspects: list[Task] = []
        yield from _until_broken(work, waiting, jobs, suspects)
        for task in suspects:  # alone, so that it cannot take another down again
            lost: list[Task] = []
            yield from _until_broken(work, deque([task]), 1, lost)
            if lost:
                yield give_up(task)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _until_broken(
    work: Callable[[Task], Done], waiting: deque[Task], jobs: int, unfinished: list[Task]
) -> Iterator[Done]:
    import multiprocessing  # a lone task does not pay for these
    from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
    from concurrent.futures.process import BrokenProcessPool

    # A fork saves each process the time to import and to unpickle the plan.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _join_pool, (work,))
    running: dict[Future[Done], Task] = {}
    try:
        while waiting or running:
            while waiting and len(running) < 3 * jobs:
                future = pool.submit(_do, waiting[0])
                running[future] = waiting.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield future.result()
                del running[future]
    except BrokenProcessPool:
        unfinished += running.values()
    except BaseException:
        for process in multiprocessing.active_children():
            process.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _join_pool(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C ends
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform == "linux":
        # Or each line from a worker would wake its judge, and push some other worker off its core.
        with contextlib.suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(task: Any) -> Any:
    return _work(task)
