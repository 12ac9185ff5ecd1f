"""A conversation with a worker that has loaded one program. A worker that is lost is replaced."""

import math
import time
import zlib
from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from grader.runner.messages import (
    Effect,
    Event,
    Garbled,
    Halted,
    Result,
    read_effects,
    read_event,
    read_raised,
)
from grader.runner.program import Program, Skipped
from grader.runner.runner import Runner
from grader.sandbox.process import Stopped, Worker
from grader.spec.model import CONSTRUCTS, Abstract, Limits

_EVENTS_PER_CASE = 20_000
# A flood is cheap to write, and costs time and memory to read. So a test has only so much room for
# events and unfamiliar results. An `ask` is not kept, and takes less of it.
_ROOM_BYTES = 16 << 20
_LEAST_EVENT_BYTES = 64
_ASK_DISCOUNT = 8
# The statements that are no longer tried once loading has crashed so often, by their roles.
_LEFT_OUT_AFTER = {"check": 3, "other": 6, "guard": 6}
_CRASHES_WHILE_LOADING = 9
_CASES_OF_TIME_PER_TEST = 12  # a whole test may compute as long as this many of its slowest case
_TOO_MUCH = [Effect(halted=Halted("size", []))]

Answerer = Callable[[str, str], str]  # from a helper's name and arguments to its answer


class Call(NamedTuple):
    """All that a worker is told of a case."""

    variables: str
    typed: str
    budget: int


@dataclass(frozen=True)
class Setup:
    """How a program is loaded."""

    limits: Limits
    functions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # to watch
    helpers: tuple[str, ...] = ()  # to wrap
    answered: tuple[str, ...] = ()  # those of them that the judge answers for
    abstract: Abstract | None = None


@dataclass(frozen=True)
class Batch:
    """How some cases are run."""

    statements: tuple[str, ...]
    limits: Limits
    name: str  # seeds `random`
    keep_output: bool = False
    keep_repr: bool = False
    count: bool = False
    unchanged: bool = False
    probe: bool = False
    profile: bool = False
    forced: str = ""


class OutOfTime(Exception):
    """The time for the whole submission is spent."""


class Session:
    def __init__(
        self, runner: Runner, program: Program, setup: Setup, *, deadline: float = math.inf
    ) -> None:
        self._runner = runner
        self._program = program
        self._deadline = deadline
        self._worker: Worker | None = None
        self._setup = setup
        self._loaded = False
        self._answer: Answerer | None = None
        self._room = 0.0
        self.repeatable = True

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the worker. The next run starts another, which has seen nothing."""
        if self._worker:
            self._worker.close()
        self._worker, self._loaded = None, False

    def reload(self, setup: Setup, answer: Answerer | None = None) -> None:
        """Have the next run load the program afresh."""
        self._setup, self._answer, self._loaded = setup, answer, False

    def turn_to(self, program: Program, setup: Setup) -> None:
        """Go on to another part: in the same worker only if that is as good as a new one."""
        old = self._program
        same_terms = old.scratch == program.scratch and self._setup.limits == setup.limits
        if not (old.traceless and same_terms):
            self.close()
        self._program, self.repeatable = program, True
        self.reload(setup)

    def refresh(self) -> None:
        self._loaded = False

    def run(
        self, batch: Batch, calls: Sequence[Call], familiar: Collection[bytes] = ()
    ) -> Generator[Result, None, None]:
        """A result for each call, or for each up to one that was halted.

        `familiar` lines are known to be sound, so they are read only if someone asks.
        """
        if not calls:
            return
        slowest = max(call.budget for call in calls)
        seconds = batch.limits.seconds + max(slowest / 1e6 - 1, 0)
        events: list[Event] = []
        finished = False
        is_reference = batch.count
        self._room = math.inf if is_reference else _ROOM_BYTES + 2 * sum(map(len, familiar))
        try:
            worker = self._ready_worker()
            worker.send(_run_request(batch, calls))
            whole_test = _Allowance(worker, seconds * _CASES_OF_TIME_PER_TEST)
            for _ in calls:
                events = []
                line = self._outcome(worker, seconds, events)
                effects = None
                if line not in familiar:
                    self._room -= len(line)
                    effects = read_effects(line) if self._room > 0 else _TOO_MUCH
                result = Result(line, events, effects)
                whole_test.check()
                yield result
                if result.halted:
                    return
            finished = self._is_done(worker, seconds)
        except (Stopped, Garbled) as stop:
            yield Result(b"", events, [Effect(halted=self._halted(stop))])
        finally:
            if not finished:  # what a halt leaves behind must not cost the next test
                self.close()

    def _halted(self, stop: Stopped | Garbled) -> Halted:
        if isinstance(stop, Garbled):
            return Halted("garbled", [])
        self._check_deadline()
        self.repeatable &= stop.reason not in ("time", "stalled") and stop.detail != "SIGKILL"
        return Halted(stop.reason, [], stop.detail)

    def _is_done(self, worker: Worker, seconds: float) -> bool:
        try:
            return self._receive(worker, seconds) == b'!["done"]'
        except Stopped:
            return False

    def _outcome(self, worker: Worker, seconds: float, events: list[Event]) -> bytes:
        line = self._receive(worker, seconds)
        if line[:1] == b"=":
            return line
        allowance = _Allowance(worker, seconds)
        for _ in range(_EVENTS_PER_CASE):
            event, size = read_event(line), max(len(line), _LEAST_EVENT_BYTES)
            if event[0] == "ask" and self._answer and event[1] in self._setup.answered:
                worker.send(self._answer(*event[1:]))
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

    def _ready_worker(self) -> Worker:
        """Load the program. A statement that takes the worker down is left out of the next try."""
        program = self._program
        while not (self._worker and self._loaded):
            self._check_deadline()
            self._worker = self._worker or self._runner.sandbox.start(
                program.scratch, memory=self._setup.limits.memory
            )
            running: list[tuple[str, int]] = []
            try:
                self._load(self._worker, running)
                self._loaded = True
            except (Stopped, Garbled) as stop:
                self.close()
                if not running or program.crashes >= _CRASHES_WHILE_LOADING:
                    raise
                program.crashes += 1
                program.skipped[running[-1]] = Skipped(self._halted(stop).reason)
        return self._worker

    def _load(self, worker: Worker, running: list[tuple[str, int]]) -> None:
        program, setup = self._program, self._setup
        seconds = setup.limits.seconds + setup.limits.load_steps / 1e6
        worker.send(_load_request(program, setup))
        allowance = _Allowance(worker, seconds * _CASES_OF_TIME_PER_TEST)
        for _ in range(_EVENTS_PER_CASE + sum(map(len, program.texts.values()))):
            name, *fields = read_event(self._receive(worker, seconds))
            if name == "done":
                return
            if name in ("at", "skipped") and program.has_line(*fields[:2]):
                place = fields[0], fields[1]
                if name == "at":
                    running.append(place)
                elif not setup.abstract:  # a student's own asserts may dislike sealed values
                    program.skipped.setdefault(place, Skipped(fields[2], read_raised(fields[3])))
            allowance.check()
        raise Stopped("flood")


class _Allowance:
    """Processor time over many lines, each of which came in time. Cheap until it may be spent."""

    def __init__(self, worker: Worker, seconds: float) -> None:
        self._worker = worker
        self._seconds = seconds
        self._began = time.monotonic()
        self._cpu_at_start = worker.cpu_seconds()

    def check(self) -> None:
        waited = time.monotonic() - self._began
        if waited > self._seconds:
            if self._worker.cpu_seconds() - self._cpu_at_start > self._seconds:
                raise Stopped("time")
            if waited > 20 * self._seconds:
                raise Stopped("stalled")


def _load_request(program: Program, setup: Setup) -> dict[str, Any]:
    return {
        "main": next(iter(program.modules)),
        "modules": program.modules,
        "python": program.python,
        "skip": {place for place, skipped in program.skipped.items() if skipped.halted},
        "left_out": {role for role, after in _LEFT_OUT_AFTER.items() if program.crashes >= after},
        "steps": setup.limits.load_steps,
        "functions": set(setup.functions),
        "uses": setup.uses,
        "callables": [use for use in setup.uses if use not in CONSTRUCTS and " " not in use],
        "helpers": setup.helpers,
        "answered": setup.answered,
        "abstract": setup.abstract and asdict(setup.abstract),
    }


def _run_request(batch: Batch, calls: Sequence[Call]) -> dict[str, Any]:
    return {
        "statements": batch.statements,
        "cases": [tuple(call) for call in calls],
        "seed": zlib.crc32(batch.name.encode("utf-8", "replace")),
        "output": batch.limits.output if batch.keep_output else 0,
        "repr": batch.keep_repr,
        "count": batch.count,
        "unchanged": batch.unchanged,
        "probe": batch.probe,
        "profile": batch.profile,
        "forced": batch.forced,
    }
