"""Counts the steps of student code, and halts it in a way that it cannot swallow."""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat
from operator import length_hint
from types import FrameType
from typing import Any, NoReturn

from grader.worker import collector
from grader.worker.interpreter import RECURSION_LIMIT

STEP = "<step>"  # the instrumented code calls this name, which no student can type
COPIED = "<copied>"  # and this one, with what may be a new copy of a list
HUGE = 20_000  # items. Only the copies of longer lists are counted.
_STEPS_PER_SECOND_ASLEEP = 100_000
_GRACE = 2000  # steps past the budget, in which to see which loop is the one that spins

Site = tuple[str, int, str]  # file, line and function


class Halt(BaseException):
    """Once raised, every later step raises it again, so no `except` can keep a loop alive."""


class Meter:
    def __init__(self, builtins: dict[str, Any], student_files: Container[str]) -> None:
        self._builtins = builtins
        self._student_files = student_files
        self.copy_budget = 0  # the items that one case may copy, or 0 for any number
        builtins[COPIED] = self._count_copy
        self.start(0)

    def start(self, budget: int, extend: Callable[[], int] | None = None) -> None:
        """`extend` is asked for more steps whenever they run out, until it gives none."""
        self.reason = ""
        self.sites: list[Site] = []
        self._budget = 0
        self._charged = 0
        self._copied = 0
        self._extend = extend
        self._depths: dict[FrameType, int] = {}
        self._overrun: list[tuple[int, int, FrameType]] = []
        self._allow(budget)
        collector.reset()

    def _allow(self, steps: int) -> None:
        self._budget += steps
        self._allowance = repeat(True, steps)
        # Both iterators are written in C, so a step within the budget runs no Python of ours.
        self._builtins[STEP] = chain(self._allowance, iter(self._step_past_budget, None)).__next__

    @property
    def used(self) -> int:
        return self._budget - length_hint(self._allowance) + self._charged

    @contextmanager
    def aside(self, budget: int) -> Iterator[None]:
        """For code that the grader runs for its own ends. The case is not charged for it."""
        state, step = dict(vars(self)), self._builtins[STEP]
        self.start(budget)
        try:
            yield
        finally:
            vars(self).update(state)
            self._builtins[STEP] = step

    def halt(self, reason: str) -> NoReturn:
        if not self.reason:
            self.reason = reason
            self.sites = self.sites or [site_of(frame) for frame in self.stack()][::-1]
            self._builtins[STEP] = self._halt_again
        raise Halt

    def charge_sleep(self, seconds: float) -> None:
        """Waiting costs steps, so that it ends alike on every machine."""
        self._charged += int(seconds * _STEPS_PER_SECOND_ASLEEP)
        if self._charged > self._budget:
            self.halt("sleep")

    def _count_copy(self, value: Any) -> Any:
        """A copy is one step however long it takes, so without this a clock would decide."""
        if type(value) is list and len(value) > HUGE:
            self._copied += len(value)
            if self._copied > self.copy_budget > 0:
                self.halt("copying")
        return value

    def stack(self) -> Iterator[FrameType]:
        """The student's frames, innermost first."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            if frame.f_code.co_filename in self._student_files:
                yield frame
            frame = frame.f_back

    def _halt_again(self) -> NoReturn:
        raise Halt

    def _step_past_budget(self) -> bool:
        frame = sys._getframe(1)
        if not self._depths:
            if next(islice(self.stack(), RECURSION_LIMIT, None), None):
                # Only a raised recursion limit lets calls go so deep, and no loop is to blame.
                self.sites = [site_of(caller) for caller in islice(self.stack(), 1, 50)][::-1]
                self.halt("recursion")
            if self._extend and (more := self._extend()):
                self._allow(more)
                return True
            self._depths = {outer: -height for height, outer in enumerate(self.stack())}
        self._overrun.append((self._depths.get(frame, 1), frame.f_lineno, frame))
        if len(self._overrun) >= _GRACE:
            self._halt_where_spinning()
        return True

    def _halt_where_spinning(self) -> NoReturn:
        """The loop that spins is the outermost one that still turns."""
        depth, line, spinning = min(self._overrun, key=lambda turn: turn[:2])
        callers = [site_of(outer) for outer, level in self._depths.items() if level < depth]
        self.sites = [*callers[::-1], (spinning.f_code.co_filename, line, spinning.f_code.co_name)]
        self.halt("steps")


def site_of(frame: FrameType) -> Site:
    return frame.f_code.co_filename, frame.f_lineno or 0, frame.f_code.co_name
