"""Shares a class's hand-ins among processes, and loses none when a process dies."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from grader.grading.clerk import Clerk, Receipted
from grader.intake.handin import HandIn

_clerk: Clerk  # of this process, when it is one of the pool's


def process_in_pool(clerk: Clerk, hand_ins: Sequence[HandIn], jobs: int) -> Iterator[Receipted]:
    waiting = deque(hand_ins)
    while waiting:
        suspects: list[HandIn] = []
        yield from _until_broken(clerk, waiting, jobs, suspects)
        for hand_in in suspects:  # alone, so that it cannot take a classmate down again
            lost: list[HandIn] = []
            yield from _until_broken(clerk, deque([hand_in]), 1, lost)
            if lost:
                yield clerk.give_up(hand_in, "The process that was judging this hand-in died.")


def _until_broken(
    clerk: Clerk, waiting: deque[HandIn], jobs: int, unfinished: list[HandIn]
) -> Iterator[Receipted]:
    # A fork saves each process the time to import and to unpickle the plan.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _join_pool, (clerk,))
    running: dict[Future[Receipted], HandIn] = {}
    try:
        while waiting or running:
            while waiting and len(running) < 3 * jobs:
                future = pool.submit(_process, waiting[0])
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


def _join_pool(clerk: Clerk) -> None:
    global _clerk
    _clerk = clerk
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C ends
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _process(hand_in: HandIn) -> Receipted:
    return _clerk.process(hand_in)
