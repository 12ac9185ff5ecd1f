"""The driver that counts a call's work: its steps, and the items that built-ins touch for it."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from grader.worker.builtin_costs import (
    SEARCHED,
    STOPS_EARLY,
    Cost,
    built,
    cost_of,
    search,
    shift,
    size,
)
from grader.worker.events import Work
from grader.worker.meter import STEP
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call
from grader.worker.statements import CaseNames, StatementDriver

COSTED, CONTAINS, EQUAL, BUILT = "<costed>", "<contains>", "<equal>", "<built>"
CONSUMED, EXTENDED, ADDED, EDITED = "<consumed>", "<extended>", "<added>", "<edited>"
SEARCHED_IN = "<searched in>"


class WorkDriver(StatementDriver):
    """It loads the program itself, since the hooks must be there first.

    A call's `given` is the work at which it is stopped. Its set-up is not counted.
    """

    def __init__(self, program: LoadedProgram, **options: Any) -> None:
        self._counter = WorkCounter(program)
        self._most = 0
        program.load()
        super().__init__(program, **options)

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        self._most = int(call.given)
        return super().run(call, variables)

    def evaluate(self, code: CodeType, scope: CaseNames) -> str:
        self._counter.start(self._most)
        effect = super().evaluate(code, scope)
        self._program.report(self._counter.stop())
        return effect


class WorkCounter:
    def __init__(self, program: LoadedProgram) -> None:
        self._program = program
        self._by_line: dict[tuple[str, int], int] = {}
        self._total = 0
        self._most: int | None = None  # None while nothing is counted
        program.builtins |= {
            COSTED: self._costed,
            CONTAINS: self._contains,
            EQUAL: self._equal,
            BUILT: self._built,
            CONSUMED: self._consumed,
            EXTENDED: self._extended,
            ADDED: self._added,
            SEARCHED_IN: self._searched_in,
            EDITED: lambda items: _Edited(items, self.charge) if type(items) is list else items,
        }

    def start(self, most: int) -> None:
        self._by_line, self._total, self._most = {}, 0, most
        self._program.builtins[STEP] = self._step

    def stop(self) -> Work:
        self._most = None
        busiest = max(self._by_line, key=self._by_line.__getitem__, default=("", 0))
        return Work(self._total, *busiest, self._by_line.get(busiest, 0))

    def charge(self, amount: int) -> None:
        """To the student's line that is running."""
        if not amount or self._most is None:
            return
        frame = sys._getframe(2)
        while frame.f_code.co_filename not in self._program.files and frame.f_back:
            frame = frame.f_back
        place = frame.f_code.co_filename, frame.f_lineno
        self._by_line[place] = self._by_line.get(place, 0) + amount
        self._total += amount
        if self._total > self._most:
            self._program.meter.halt("steps")

    def _step(self) -> bool:
        self.charge(1)
        return True

    def _costed(self, function: Any, least: int = 0) -> Any:
        """What to call in place of a function, so that its work is charged."""
        if type(function) is FunctionType and function.__code__.co_filename in self._program.files:
            return function
        if type(function) is partial:
            return partial(self._costed(function.func, least), *function.args, **function.keywords)
        cost, bound = cost_of(function)
        if cost is None and not least:
            return function

        def charging(*arguments: Any, **options: Any) -> Any:
            if cost is None:
                self.charge(least)
                return function(*arguments, **options)
            return self._call(function, cost, bound, arguments, options)

        return charging

    def _call(
        self,
        function: Any,
        cost: Cost,
        bound: tuple[Any, ...],
        arguments: tuple[Any, ...],
        options: dict[str, Any],
    ) -> Any:
        given = list(arguments)
        if given and (function is sorted or (function is sum and len(given) > 1)):
            given[0] = list(given[0])  # so that its size is known
        elif given and function in STOPS_EARLY:
            given[0] = iter(given[0])
        try:
            amount = cost([*bound, *given])
        except (TypeError, IndexError, ValueError):
            amount = 0  # the call itself will say what is wrong with its arguments
        self.charge(amount)
        if not bound:  # a method may keep what it is given, and must get the real thing
            given[:1] = [self._callback(first) if callable(first) else first for first in given[:1]]
        given = [self._counted(each) if _is_iterator(each) else each for each in given]
        if callable(options.get("key")):
            options["key"] = self._callback(options["key"])
        return function(*given, **options)

    def _callback(self, function: Any) -> Any:
        return self._costed(function, least=1)

    def _counted(self, iterator: Iterator[Any]) -> Iterator[Any]:
        for item in iterator:
            self.charge(1)
            yield item

    def _contains(self, item: Any, container: Any) -> bool:
        if _is_iterator(container):
            return item in self._counted(container)
        if isinstance(container, SEARCHED) or type(container) is type(item) is str:
            self.charge(search([container, item]))
        return item in container

    def _searched_in(self, container: Any) -> Any:
        """For the end of a chain of comparisons, where the item is not at hand."""
        self.charge(len(container) if isinstance(container, SEARCHED) else 0)
        return container

    def _equal(self, left: Any, right: Any) -> Any:
        equal = left == right
        if equal is True and type(left) is not str:  # unequal ones may differ at once
            self.charge(built(left))
        return equal

    def _built(self, value: Any) -> Any:
        self.charge(built(value))
        return value

    def _consumed(self, items: Any) -> Any:
        self.charge(size(items))
        return self._counted(items) if _is_iterator(items) else items

    def _extended(self, old: Any, more: Any) -> Any:
        """For `old = old + more`. Python lengthens a string in place, but copies a list."""
        new = old + more
        self.charge(built(more if type(old) is str else new))
        return new

    def _added(self, more: Any, old: Any = None) -> Any:
        """For `old += more`."""
        self.charge(built(old) if isinstance(old, tuple | frozenset) else 0)
        return self._consumed(more)


class _Edited:
    """A list, some of whose items are about to be replaced or deleted."""

    def __init__(self, items: list[Any], charge: Callable[[int], None]) -> None:
        self._items = items
        self._charge = charge

    def __getitem__(self, where: slice) -> Any:
        return self._items[where]

    def __setitem__(self, where: slice, new: Any) -> None:
        new = list(new)
        replaced = range(len(self._items))[where]
        moved = 0 if len(new) == len(replaced) else len(self._items) - replaced.stop
        self._charge(len(new) + max(moved, 0))
        self._items[where] = new

    def __delitem__(self, where: slice | int) -> None:
        start = where.start or 0 if isinstance(where, slice) else where
        self._charge(shift([self._items, start]))
        del self._items[where]


def _is_iterator(value: Any) -> bool:
    return hasattr(type(value), "__next__")
