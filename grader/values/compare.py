"""Whether two decoded values are the same: by value and by type, all the way down."""

from operator import is_
from typing import Any

from grader.values.format1 import as_in_format_1, is_from_format_1
from grader.values.matching import match
from grader.values.protocol import (
    EXACT,
    AnyOrder,
    Comparison,
    Difference,
    LinkedType,
    Objects,
    Options,
    Order,
    Pair,
)
from grader.values.registry import type_of

__all__ = ["Difference", "Objects", "Options", "Order", "difference", "same"]

_Key = tuple[int, int, str]
_FLAT = (list, tuple)
_SCALARS = EXACT | {float}


def same(
    expected: Any,
    actual: Any,
    order: Order = "fixed",
    tolerance: float = 0.0,
    objects: Objects = "either",
) -> bool:
    if type(expected) in EXACT:
        return type(expected) is type(actual) and bool(expected == actual)
    return difference(expected, actual, Options(order, tolerance, objects)) is None


def difference(expected: Any, actual: Any, options: Options) -> Difference | None:
    found = _Comparer().run(Pair(expected, actual, options))
    if found and is_from_format_1(expected):
        return _Comparer().run(Pair(expected, as_in_format_1(actual), options))
    return found


def _are_equal_scalars(expected: Any, actual: Any) -> bool:
    """A short cut, in C, for the commonest sequences."""
    if len(expected) != len(actual) or not _SCALARS.issuperset(map(type, expected)):
        return False
    return all(map(is_, map(type, expected), map(type, actual))) and bool(expected == actual)


class _Comparer:
    """Answers what the value types ask, with a stack of its own.

    Two values are assumed to be the same while they are being compared, which ends any cycle.
    If they turn out to differ, whatever was concluded in the meantime is forgotten.
    """

    def __init__(self) -> None:
        self._stack: list[tuple[Comparison, _Key | None, int]] = []
        self._assumed: dict[_Key, None] = {}
        self._differing: dict[_Key, Difference] = {}

    def run(self, pair: Pair) -> Difference | None:
        answer = self._begin(pair)
        while self._stack:
            try:
                question = self._stack[-1][0].send(answer)
            except StopIteration as stop:
                answer = self._end(stop.value)
            else:
                answer = self._begin(question)
        return answer

    def _begin(self, question: Pair | AnyOrder) -> Difference | None:
        """The answer, if it is known at once. Otherwise a comparison is put on the stack."""
        if isinstance(question, AnyOrder):
            self._stack.append((match(question), None, 0))
            return None
        expected, actual, options = question
        if type(expected) is not type(actual):
            return Difference(expected, actual)
        if type(expected) in _FLAT and _are_equal_scalars(expected, actual):
            return None
        member = type_of(expected)
        key = None
        if isinstance(member, LinkedType):
            key = id(expected), id(actual), options.order
            if key in self._assumed or key in self._differing:
                return self._differing.get(key)
        outcome = member.compare(expected, actual, options)
        if outcome is None or isinstance(outcome, Difference):
            return outcome
        self._stack.append((outcome, key, len(self._assumed)))
        if key:
            self._assumed[key] = None
        return None

    def _end(self, found: Difference | None) -> Difference | None:
        _, key, assumed_before = self._stack.pop()
        if found and key:
            self._differing[key] = found
            while len(self._assumed) > assumed_before:
                self._assumed.popitem()
        return found
