"""Runs batches of cases in workers, and reads what comes of them."""

import math
import re
import time
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice

from grader.runner.messages import (
    Effect,
    Garbled,
    Halted,
    Result,
    read_effects,
    read_event,
    read_raised,
)
from grader.runner.packages import heavy_modules
from grader.runner.program import SkippedStatement
from grader.runner.requests import Batch, Setup, load_request, run_request
from grader.runner.runner import Runner
from grader.runner.workers import Workers
from grader.sandbox.process import Stopped, Worker
from grader.worker.events import Ask, Done, Event, Skipped, Starting
from grader.worker.requests import Call, packed
from grader.worker.timeout_location import sites_in

_EVENTS_PER_CASE = 20_000
# A flood is cheap to write, and costs time and memory to read. So a test has only so much room for
# events and unfamiliar results. An `ask` is not kept, and takes less of it.
_ROOM_BYTES = 16 << 20
_LEAST_EVENT_BYTES = 64
_ASK_DISCOUNT = 8
_CRASHES_WHILE_LOADING = 9
_CASES_OF_TIME_PER_TEST = 12  # a whole test may compute as long as this many of its slowest case
_DONE, _STILL_CLEAN = b'!["done"]', b'!["clean"]'
# How the system, and SQLite, tell of a full disk.
_FULL_DISK = re.compile(rb"No space left on device|[qQ]uota exceeded|disk is full")
_TOO_MUCH = [Effect(halted=Halted("size", []))]


_Results = Generator[Result, None, None]


class OutOfTime(Exception):
    """The time for the whole submission is spent."""


class _DiskWasFull(Exception):
    """So the code says, though there is room by now. A second try shows whether it was so."""


class Session:
    """Each batch starts clean, unless it `continues`."""

    def __init__(self, runner: Runner, *, deadline: float = math.inf) -> None:
        self._runner = runner
        self._deadline = deadline
        self._workers = Workers(runner.sandbox, self._load)
        self._room = 0.0
        self._may_retry = True
        self.repeatable = True  # False once a clock has decided something
        self.cpu_seconds = 0.0  # of the cases run so far

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the workers. The next run starts another, which has seen nothing."""
        self._workers.close()

    def run(
        self, setup: Setup, batch: Batch, calls: Sequence[Call], familiar: Collection[bytes] = ()
    ) -> _Results:
        """A result for each call, or for each up to one that was halted.

        `familiar` lines are known to be sound, so they are read only if someone asks.
        """
        if not calls:
            return
        slowest = max(call.budget for call in calls)
        seconds = batch.limits.seconds + max(slowest / 1e6 - 1, 0)
        self._room = math.inf if setup.trusted else _ROOM_BYTES + 2 * sum(map(len, familiar))
        whole_test = _Allowance(seconds * _CASES_OF_TIME_PER_TEST)
        groups = [[call] for call in calls] if batch.each_case_clean else [calls]
        for group in groups:
            attempt = partial(self._run, setup, batch, group, familiar, seconds, whole_test)
            with closing(self._with_second_try(attempt, batch)) as results:
                for result in results:
                    yield result
                    if result.halted:
                        return

    def converse(self, setup: Setup, batch: Batch, call: Call) -> Generator[str, str, Result]:
        """One case of trusted code. Yields whatever it asks, and is to be sent each answer."""
        seconds = batch.limits.seconds + call.budget / 1e6
        worker, finished = None, False
        try:
            worker = self._workers.for_batch(setup, batch)
            worker.send(packed(run_request(setup, batch, [call])))
            allowance = _Allowance(seconds * _CASES_OF_TIME_PER_TEST).start(worker)
            while (line := self._receive(worker, seconds))[:1] != b"=":
                allowance.check()
                if isinstance(event := read_event(line), Ask):
                    worker.send((yield event.arguments))
            finished = self._finish(worker, seconds)
            return Result(line, [], read_effects(line))
        except (Stopped, Garbled) as stop:
            return Result(b"", [], [Effect(halted=self._halted(stop))])
        finally:
            if worker and not finished:
                self._workers.abandon(worker)

    def _with_second_try(self, attempt: Callable[[], _Results], batch: Batch) -> _Results:
        self._may_retry = not batch.continues  # what it goes on from could not be had again
        given = 0
        try:
            with closing(attempt()) as results:
                for result in results:
                    given += 1
                    yield result
        except _DiskWasFull:
            self._may_retry = False
            with closing(attempt()) as results:
                yield from islice(results, given, None)

    def _require_room(self, worker: Worker, line: bytes) -> None:
        """A full disk is the machine's fault, whatever the code has made of it."""
        suspected = _FULL_DISK.search(line) is not None
        worker.require_room(suspected=suspected)
        if suspected and self._may_retry:
            raise _DiskWasFull
        self.repeatable &= not suspected

    def _run(
        self,
        setup: Setup,
        batch: Batch,
        calls: Sequence[Call],
        familiar: Collection[bytes],
        seconds: float,
        whole_test: "_Allowance",
    ) -> _Results:
        events: list[Event] = []
        worker, finished = None, False
        try:
            worker = self._workers.for_batch(setup, batch)
            worker.send(packed(run_request(setup, batch, calls)))
            whole_test.start(worker)
            for _ in calls:
                events = []
                line = self._outcome(worker, setup, seconds, events)
                effects = None
                if line not in familiar:
                    self._require_room(worker, line)
                    self._room -= len(line)
                    effects = read_effects(line) if self._room > 0 else _TOO_MUCH
                whole_test.check()
                yield Result(line, events, effects)
            finished = self._finish(worker, seconds)
            self.cpu_seconds += whole_test.stop()
        except (Stopped, Garbled) as stop:
            yield Result(b"", events, [Effect(halted=self._halted(stop))])
        finally:
            if worker and not finished:  # what a halt leaves behind must not cost the next test
                self._workers.abandon(worker)

    def _halted(self, stop: Stopped | Garbled) -> Halted:
        if isinstance(stop, Garbled):
            return Halted("garbled", [])
        self._check_deadline()
        self.repeatable &= stop.reason not in ("time", "stalled")
        return Halted(stop.reason, sites_in(stop.last_words), stop.detail)

    def _finish(self, worker: Worker, seconds: float) -> bool:
        """Returns whether the batch came to its proper end."""
        try:
            line = self._receive(worker, seconds)
        except Stopped:
            return False
        if line == _STILL_CLEAN:
            self._workers.note_unchanged()
        return line in (_DONE, _STILL_CLEAN)

    def _outcome(self, worker: Worker, setup: Setup, seconds: float, events: list[Event]) -> bytes:
        line = self._receive(worker, seconds)
        if line[:1] == b"=":
            return line
        allowance = _Allowance(seconds).start(worker)
        for _ in range(_EVENTS_PER_CASE):
            event, size = read_event(line), max(len(line), _LEAST_EVENT_BYTES)
            if isinstance(event, Ask) and setup.answer and event.helper in setup.answered:
                worker.send(setup.answer(event.helper, event.arguments))
                size //= _ASK_DISCOUNT
            else:
                events.append(event)
            allowance.check()
            self._room -= size
            if self._room < 0:
                break
            if (line := self._receive(worker, seconds))[:1] == b"=":
                return line
        raise Stopped("flood")

    def _receive(self, worker: Worker, seconds: float) -> bytes:
        if self._deadline < math.inf:
            self._check_deadline()
            seconds = min(seconds, self._deadline - time.monotonic())
        return worker.receive(seconds)

    def _check_deadline(self) -> None:
        if time.monotonic() >= self._deadline:
            raise OutOfTime

    def _load(self, spare: Worker | None, setup: Setup, imported: bool) -> Worker:
        """A statement that takes the worker down is left out of the next try."""
        program = setup.program
        preload = heavy_modules(program, setup.preload)
        while True:
            worker = spare or self._runner.sandbox.start(
                program.scratch, memory=setup.limits.memory, preload=preload
            )
            spare = None
            started: list[tuple[str, int]] = []
            try:
                worker.send(packed(load_request(setup, imported)))
                self._follow_loading(worker, setup, started)
            except (Stopped, Garbled) as stop:
                worker.close()
                if not started or program.crashes >= _CRASHES_WHILE_LOADING:
                    raise
                program.crashes += 1
                program.skipped[started[-1]] = SkippedStatement(self._halted(stop).reason)
            except BaseException:
                worker.close()
                raise
            else:
                return worker

    def _follow_loading(self, worker: Worker, setup: Setup, started: list[tuple[str, int]]) -> None:
        program = setup.program
        seconds = setup.limits.seconds + setup.limits.load_steps / 1e6
        allowance = _Allowance(seconds * _CASES_OF_TIME_PER_TEST).start(worker)
        for _ in range(_EVENTS_PER_CASE + sum(map(len, program.texts.values()))):
            said = self._receive(worker, seconds)
            event = read_event(said)
            if isinstance(event, Skipped | Done) and not program.traceless:
                self._require_room(worker, said)
            match event:
                case Done():
                    return
                case Starting(file, line) if program.has_line(file, line):
                    started.append((file, line))
                # A student's own asserts may dislike sealed values, which is no fault of theirs.
                case Skipped(file, line, halted, error) if not setup.abstract:
                    if program.has_line(file, line):
                        skipped = SkippedStatement(halted, read_raised(error))
                        program.skipped.setdefault((file, line), skipped)
            allowance.check()
        raise Stopped("flood")


class _Allowance:
    """Processor time over many lines, each of which came in time. Cheap until it may be spent."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds  # that are left
        self._longest_wait = 20 * seconds

    def start(self, worker: Worker) -> "_Allowance":
        self._worker = worker
        self._began = time.monotonic()
        self._cpu_at_start = worker.cpu_seconds()
        return self

    def stop(self) -> float:
        """Returns what was spent. The rest may be spent in another worker."""
        spent = self._spent()
        self._seconds -= spent
        return spent

    def check(self) -> None:
        waited = time.monotonic() - self._began
        if waited > self._seconds:
            if self._spent() > self._seconds:
                raise Stopped("time")
            if waited > self._longest_wait:
                raise Stopped("stalled")

    def _spent(self) -> float:
        return max(self._worker.cpu_seconds() - self._cpu_at_start, 0)
