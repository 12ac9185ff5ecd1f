"""Turns a value into what JSON can hold.

Lists and scalars stand as themselves, and any other type is an object with one key, its tag.
Objects, and collections that are very deep or hold themselves, are not written in place. Each gets
a number and a row in a table, so that the JSON stays shallow:

    {"graph": [{"blanks": [LABELS, WHICH]}, {"fill": [1, CONTENT]}, {"fill": [0, CONTENT]}, VALUE]}

There, `{"ref": 0}` stands for the first of them. Later rows come first, since they are the parts.
"""

from typing import Any

from grader.values.protocol import MAX_SIZE, LinkedType, Oversized, ValueType, Writing
from grader.values.registry import type_that_writes
from grader.values.types.scalars import Scalars

MAX_DEPTH = 150
MAX_CUTS = 128  # bounds the depth of tuples, which Python hashes with no guard on its stack
_SMALL_INT = 1 << 2000  # Python refuses to write much longer ones in decimal


class _TooDeep(Exception):
    pass


class NotCommon(Exception):
    pass


def flatten_common(value: object) -> object:
    """Raises NotCommon for any but the commonest values."""
    return _CommonWriter().write(value, 0)


def flatten(value: object, stored: bool) -> object:
    try:
        return _Writer(stored, link_all=False).whole(value)
    except _TooDeep:
        return _Writer(stored, link_all=True).whole(value)


class _CommonWriter:
    """A short cut for the commonest values, which gives what `_Writer` would in half the time."""

    _room = MAX_SIZE

    def write(self, value: Any, depth: int) -> object:
        kind = type(value)
        if value is None or kind is bool or kind is float:
            return value
        if kind is int and -_SMALL_INT < value < _SMALL_INT:
            return value
        if kind is dict:
            value = [item for pair in value.items() for item in pair]
        elif not (kind is str or kind is list or kind is tuple):
            raise NotCommon
        self._room -= len(value) + 1
        if self._room < 0:
            raise Oversized
        if depth >= MAX_DEPTH:
            raise NotCommon
        if kind is str:
            return value
        items = [
            item if type(item) is int and -999 < item < 999 else self.write(item, depth + 1)
            for item in value
        ]
        return items if kind is list else {kind.__name__: items}


class _Writer(Writing):
    def __init__(self, stored: bool, link_all: bool) -> None:
        super().__init__(stored)
        self._link_all = link_all
        self._room = MAX_SIZE
        self._cuts = 0
        self._types: dict[int, tuple[type, ValueType]] = {}
        self._numbers: dict[int, int] = {}
        self._rows: list[tuple[Any, LinkedType | None]] = []

    def whole(self, value: object) -> object:
        root = self._write(value, 0)
        if not self._rows:
            return root
        labels: dict[tuple[Any, ...], int] = {}
        which: list[int | None] = []
        fills = []
        outermost_rows = len(self._rows)
        for number, (linked, member) in enumerate(self._rows):  # which grow meanwhile
            if member is None:
                which.append(None)
                content = [linked]
            else:
                self.outermost = number < outermost_rows
                label, content = member.split(linked, self)
                which.append(labels.setdefault(label, len(labels)))
            fills.append({"fill": [number, self._items(content, 4)]})
        blanks = {"blanks": [self._items(list(labels), 4), which]}
        return {"graph": [blanks, *reversed(fills), root]}

    def _write(self, value: Any, depth: int) -> object:
        kind = type(value)
        if kind is str:
            self._spend(len(value))
            return value
        if value is None or kind is bool or kind is float:
            return value
        if kind is int and -_SMALL_INT < value < _SMALL_INT:
            return value
        if kind is list and depth < MAX_DEPTH and not self._link_all:
            return self._items(value, depth)
        member = self._type_for(kind)
        if isinstance(member, LinkedType) and (self._link_all or member.always_linked):
            return self._link(value, member)
        if depth >= MAX_DEPTH and not isinstance(member, Scalars):
            return self._cut(value)
        tag, content = member.write(value, self)
        if not tag:
            return self._write(content, depth)
        if type(content) is str:
            self._spend(len(content) // 2)  # two digits to a byte
            return {tag: content}
        items = self._items(content, depth)
        return {tag: sorted(items, key=repr) if member.sorts_content else items}

    def _items(self, values: list[Any], depth: int) -> list[object]:
        self._spend(len(values) + 1)
        return [
            item if type(item) is int and -999 < item < 999 else self._write(item, depth + 1)
            for item in values
        ]

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise Oversized

    def _type_for(self, kind: type) -> ValueType:
        # By id, since a student's metaclass may refuse to be hashed.
        if id(kind) not in self._types:
            self._types[id(kind)] = kind, type_that_writes(kind)
        return self._types[id(kind)][1]

    def _link(self, value: object, member: LinkedType) -> object:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._rows)
            self._rows.append((value, member))
        return {"ref": self._numbers[id(value)]}

    def _cut(self, value: object) -> object:
        """Go on with a deep value in a row of its own."""
        if not self._link_all:
            raise _TooDeep
        self._cuts += 1
        if self._cuts > MAX_CUTS:
            raise Oversized
        self._rows.append((value, None))
        return {"ref": len(self._rows) - 1}
