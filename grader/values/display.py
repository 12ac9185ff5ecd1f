"""Decoded values written as Python, the same on every run."""

from collections.abc import Iterable, Iterator
from typing import Any

from grader.values.nested_values import walk
from grader.values.protocol import MAX_SIZE
from grader.values.registry import type_of

_DEEPEST = 100  # Python itself cannot read a literal that is much deeper
_ROOM = 4 * MAX_SIZE


def literal(value: Any, room: int = _ROOM) -> str:
    """Like `repr`, but sets are sorted, and no number is too long or has no literal.

    `...` stands for what lies inside itself, too deep, or past about `room` characters.
    """
    text = _Printer(room).show(value)
    return text if room == _ROOM or len(text) <= 2 * room else f"{text[:room]}..."


def fits(value: Any) -> bool:
    """Whether there is room for all of its literal."""
    printer = _Printer(_ROOM)
    printer.show(value)
    return printer.room >= 0


def imports_for(value: Any) -> list[str] | None:
    """The lines that its literal needs before it, or None if no literal can make it."""
    lines = {type_of(part).import_line(part) for part in walk(value)}
    return None if None in lines else sorted(filter(None, lines))


def type_name(value: Any) -> str:
    return type_of(value).name(value)


class _Printer:
    def __init__(self, room: int) -> None:
        self.room = room
        self._around: set[int] = set()
        self._met: set[int] = set()

    def show(self, value: Any) -> str:
        if id(value) in self._around or len(self._around) > _DEEPEST:
            self.room -= 5
            return "..."
        room = self.room
        self._around.add(id(value))
        text = type_of(value).show(value, self)
        self._around.remove(id(value))
        self.room = min(self.room, room - len(text) - 2)
        return text

    def each(self, values: Iterable[Any]) -> Iterator[str]:
        for value in values:
            if self.room < 0:
                yield "..."
                return
            yield self.show(value)

    def is_first(self, value: Any) -> bool:
        first = id(value) not in self._met
        self._met.add(id(value))
        return first
