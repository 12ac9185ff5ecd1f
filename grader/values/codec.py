"""Plain data as one line of JSON, and back. The only thing that leaves a student's process.

Lists and scalars stand as themselves; any other type is an object with one key. A subclass counts
as its base type and is read through the base's methods, so that it cannot lie about its contents.
"""

import json
import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

MAX_DEPTH = 150
_DEEPEST_LINE = MAX_DEPTH + 3  # a message has its own lists around a value
MAX_SIZE = 2_000_000  # items and characters
_MAX_REPR = 2000
_SMALL_INT = 1 << 2000  # Python refuses to write much longer ones in decimal
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_STRING = re.compile(rb'"[^"]*"?')
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]')
_SHORT = 5000  # characters, too few to be slow to read
_HASHING_SECONDS = 2.0  # many times what the largest honest value needs
_HASHED_AT_ONCE = 200


class Opaque(NamedTuple):
    """A value that is not plain data, known only by its type's name and its repr."""

    type_name: str
    text: str

    def __repr__(self) -> str:
        return self.text


class Oversized(Exception):
    """A value is too large or too deep to send, or holds itself."""


def encode(value: object) -> str:
    return _dumps(_Flattener().flatten(value, 0))


def decode(text: str) -> Any:
    """Raises ValueError for anything that `encode` could not have written."""
    try:
        if len(text) < _SHORT and text.count("[") + text.count("{") <= MAX_DEPTH:
            return _loads(text)
        _refuse_vast(text)
        return json.loads(text, object_hook=_Hasher().revive)
    except (TypeError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(f"not a value: {error!r}") from error


def describe(value: object) -> str:
    """A repr that is the same on every run, whatever the object does."""
    try:
        return _ADDRESS.sub("", str.__str__(repr(value)))
    except Exception:
        return f"<{type(value).__name__} object>"


def opaque_within(value: object) -> list[Opaque]:
    if isinstance(value, Opaque):
        return [value]
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return [found for item in value for found in opaque_within(item)]
    return []


class _Flattener:
    __slots__ = ("room",)

    def __init__(self) -> None:
        self.room = MAX_SIZE

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise Oversized

    def flatten(self, value: Any, depth: int) -> object:
        kind = type(value)
        if value is None or kind is bool:
            return value
        if issubclass(kind, int):
            number = int.__int__(value)
            if -_SMALL_INT < number < _SMALL_INT:
                return number
            self.spend(number.bit_length() // 4)
            return {"int": hex(number)}
        if issubclass(kind, str):
            self.spend(str.__len__(value))
            return str.__str__(value)
        if issubclass(kind, float):
            return float.__float__(value)
        if depth >= MAX_DEPTH:
            raise Oversized
        if issubclass(kind, list):
            return self.items(list, value, depth)
        if kind is Opaque:
            return {"opaque": list(value)}
        if issubclass(kind, tuple):
            return {"tuple": self.items(tuple, value, depth)}
        if issubclass(kind, dict):
            pairs = [item for pair in dict.items(value) for item in pair]
            return {"dict": self.items(list, pairs, depth)}
        for base in (set, frozenset):
            if issubclass(kind, base):
                return {base.__name__: sorted(self.items(base, value, depth), key=repr)}
        if issubclass(kind, bytes):
            self.spend(bytes.__len__(value))
            return {"bytes": bytes.hex(value)}
        if kind is complex:
            return {"complex": [value.real, value.imag]}
        if kind.__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            return self.flatten(value.item(), depth + 1)
        text = describe(value)[:_MAX_REPR]
        self.spend(len(text))
        return {"opaque": [str(kind.__name__), text]}

    def items(self, base: Any, container: object, depth: int) -> list[object]:
        self.spend(base.__len__(container) + 1)
        return [
            item if type(item) is int and -999 < item < 999 else self.flatten(item, depth + 1)
            for item in base.__iter__(container)
        ]


def _opaque(fields: list[str]) -> Opaque:
    return Opaque(*map(str.__str__, fields))


_REVIVERS: dict[str, Callable[[Any], object]] = {
    "int": lambda digits: int(digits, 16),
    "tuple": tuple,
    "dict": lambda items: dict(zip(items[::2], items[1::2], strict=True)),
    "set": set,
    "frozenset": frozenset,
    "bytes": bytes.fromhex,
    "complex": lambda parts: complex(*parts),
    "opaque": _opaque,
}


def _revive(tagged: dict[str, Any]) -> object:
    ((tag, content),) = tagged.items()
    return _REVIVERS[tag](content)


class _Hasher:
    """Keys that are forged to collide would take hours to put into a set or a dictionary."""

    def __init__(self) -> None:
        self._seconds = _HASHING_SECONDS

    def revive(self, tagged: dict[str, Any]) -> object:
        ((tag, items),) = tagged.items()
        if tag not in ("dict", "set", "frozenset") or len(items) <= _HASHED_AT_ONCE:
            return _REVIVERS[tag](items)
        filled: Any = {} if tag == "dict" else set()
        for start in range(0, len(items), _HASHED_AT_ONCE):
            began = time.thread_time()
            filled.update(_REVIVERS[tag](items[start : start + _HASHED_AT_ONCE]))
            self._seconds -= time.thread_time() - began
            if self._seconds < 0:
                raise ValueError("not a value: its keys collide")
        return frozenset(filled) if tag == "frozenset" else filled


def _refuse_vast(text: str) -> None:
    """Forged lists would otherwise exhaust the stack or the memory of whatever reads them."""
    unescaped = text.encode("ascii").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = _STRING.sub(b"", unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b""))
    if len(brackets) <= 2 * MAX_SIZE:
        for _ in range(_DEEPEST_LINE):
            if not (brackets := brackets.replace(b"[]", b"")):
                return
    raise ValueError("not a value: too large or too deep")


_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_loads = json.JSONDecoder(object_hook=_revive).decode
