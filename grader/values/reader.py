"""Reads what `writer.py` describes. The text may be forged to cost the reader time or memory."""

import json
import re
import time
from typing import Any

from grader.values.protocol import MAX_SIZE, Classes, LinkedType, checked
from grader.values.registry import type_of, type_that_reads
from grader.values.writer import MAX_CUTS, MAX_DEPTH

_DEEPEST_LINE = MAX_DEPTH + 6  # a message and a graph have their own lists around a value
_STRING = re.compile(rb'"[^"]*"?')
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]')
_SHORT = 5000  # characters, too few to be slow to read
_HASHING_SECONDS = 2.0  # many times what the largest honest value needs
_HASHED_AT_ONCE = 200
_HASHED = ("dict", "set", "frozenset")
_TABLE = ("ref", "fill", "blanks", "graph")
_OTHER_TAG = re.compile(r'\{"(?!(?:dict|tuple|set|frozenset|int|bytes|complex)")')


def is_plain_text(text: str) -> bool:
    """Whether it surely holds only plain data."""
    return _OTHER_TAG.search(text) is None


def read(text: str, classes: Classes | None) -> Any:
    if len(text) >= _SHORT or text.count("[") + text.count("{") > MAX_DEPTH:
        _refuse_vast(text)
    elif '{"graph":' not in text and (classes is None or is_plain_text(text)):
        return _read_short(text)
    return json.loads(text, object_hook=_Reader(classes).read)


def _read_tagged(tagged: dict[str, Any]) -> object:
    ((tag, content),) = tagged.items()
    return tuple(content) if tag == "tuple" else type_that_reads(tag).read(tag, content)


_read_short = json.JSONDecoder(object_hook=_read_tagged).decode


class _Reader:
    def __init__(self, classes: Classes | None) -> None:
        self._classes = classes
        self._seconds = _HASHING_SECONDS
        self._cuts = 0
        self._rows: dict[int, Any] = {}
        self._unfilled: dict[int, tuple[Any, ...] | None] = {}  # each one's label
        self._cut_rows: dict[int, Any] = {}
        self._linked: set[int] = set()

    def read(self, tagged: dict[str, Any]) -> object:
        ((tag, content),) = tagged.items()
        if tag == "ref":
            # A cut row is used once, or a few short tuples could stand for a vast one.
            return self._rows[content] if content in self._rows else self._cut_rows.pop(content)
        self._refuse_linked(content)
        if tag in _TABLE:
            return self._read_table(tag, checked(content))
        if tag in _HASHED and len(content) > _HASHED_AT_ONCE:
            return self._hashed(tag, content)
        value = type_that_reads(tag).read(tag, content)
        return value if self._classes is None else type_of(value).revive(value, self._classes)

    def _refuse_linked(self, content: object) -> None:
        """Content gets copied, so one long list could be made to fill the memory."""
        if id(content) in self._linked:
            raise ValueError("not a value: its content is shared")

    def _read_table(self, tag: str, content: list[Any]) -> object:
        if tag == "graph":
            if self._unfilled:
                raise ValueError("not a value: a row is missing")
            return content[-1]
        first, second = content
        self._refuse_linked(second)
        if tag == "blanks":
            self._make_blanks(first, second)
        else:
            self._fill(first, checked(second))
        return None

    def _make_blanks(self, labels: list[Any], which: list[int | None]) -> None:
        if len(which) > MAX_SIZE:
            raise ValueError("not a value: too large")
        self._rows = {}
        for number, index in enumerate(which):
            label = self._unfilled[number] = None if index is None else checked(labels[index], str)
            if label is not None:
                self._rows[number] = _linked_type(label).blank(label, self._classes)
        self._linked = set(map(id, self._rows.values()))

    def _fill(self, number: int, content: list[Any]) -> None:
        label = self._unfilled.pop(number)
        if label is None:
            self._cuts += 1
            if self._cuts > MAX_CUTS:
                raise ValueError("not a value: too deep")
            (self._cut_rows[number],) = content
        elif label[0] == "dict" and len(content) > _HASHED_AT_ONCE:
            self._rows[number].update(self._hashed("dict", content))
        else:
            _linked_type(label).fill(self._rows[number], label, content)

    def _hashed(self, tag: str, items: list[Any]) -> Any:
        """Keys that are forged to collide would take hours to put into a set or a dictionary."""
        member = type_that_reads(tag)
        filled: Any = {} if tag == "dict" else set()
        for start in range(0, len(items), _HASHED_AT_ONCE):
            began = time.thread_time()
            filled.update(member.read(tag, items[start : start + _HASHED_AT_ONCE]))
            self._seconds -= time.thread_time() - began
            if self._seconds < 0:
                raise ValueError("not a value: its keys collide")
        return frozenset(filled) if tag == "frozenset" else filled


def _linked_type(label: tuple[Any, ...]) -> LinkedType:
    member = type_that_reads(label[0])
    if not isinstance(member, LinkedType):
        raise ValueError("not a value: it cannot hold itself")
    return member


def _refuse_vast(text: str) -> None:
    """Forged lists would otherwise exhaust the stack or the memory of whatever reads them."""
    unescaped = text.encode("ascii").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = _STRING.sub(b"", unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b""))
    if len(brackets) <= 2 * MAX_SIZE:
        for _ in range(_DEEPEST_LINE):
            brackets = brackets.replace(b"[]", b"")
            if not brackets:
                return
    raise ValueError("not a value: too large or too deep")
