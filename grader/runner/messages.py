"""Reads a worker's lines. They may be forged, so nothing is believed until its shape is checked."""

import typing
from functools import cache
from typing import Any, NamedTuple, get_origin

from grader.values.codec import decode
from grader.worker.errors import MAX_MESSAGE, MAX_SITES
from grader.worker.events import NAMES, Event, Seen, Steps, Use

Site = tuple[str, int, str]  # file, line and function
_EVENTS = {name: event for event, name in NAMES.items()}


class Garbled(Exception):
    """A line that no honest worker writes."""


class Raised(NamedTuple):
    types: list[str]  # its class's name, then its bases'
    message: str
    sites: list[Site]


class Halted(NamedTuple):
    """A limit ended the case, and with it the test."""

    reason: str
    sites: list[Site]
    detail: str = ""


class Effect(NamedTuple):
    """What one statement of a case did."""

    value: Any = None
    output: str = ""
    shown: str = ""  # the value's repr, in a transcript
    raised: Raised | None = None
    halted: Halted | None = None


class Result:
    """All that came of one case."""

    __slots__ = ("_effects", "events", "halted", "line")

    def __init__(self, line: bytes, events: list[Event], effects: list[Effect] | None) -> None:
        self.line = line  # as the worker wrote it; empty when it wrote none
        self.events = events
        self.halted = effects[-1].halted if effects else None
        self._effects = effects

    @property
    def effects(self) -> list[Effect]:
        return self._effects or read_effects(self.line)

    @property
    def steps(self) -> int:
        """Known only where the batch asked for a count."""
        return next((event.used for event in self.events if isinstance(event, Steps)), 0)


def read_effects(line: bytes) -> list[Effect]:
    results = _payload(line)
    if type(results) is not list or not results:
        raise Garbled
    effects = []
    for result in results:
        if type(result) is list and len(result) == 1:
            effects.append(Effect(result[0]))
            continue
        value, output, shown, error, halt = _shaped(result, (object, str, str, object, object))
        halted = None
        if halt is not None:
            reason, sites = _shaped(halt, (str, list))
            halted = Halted(reason, _sites(sites))
        raised = None if error is None else read_raised(error)
        effects.append(Effect(value, output, shown, raised, halted))
    return effects


def read_event(line: bytes) -> Event:
    written = _payload(line)
    if line[:1] != b"!" or type(written) is not list or not written:
        raise Garbled
    name, *fields = written
    if type(name) is not str or name not in _EVENTS:
        raise Garbled
    event = _record(_EVENTS[name], fields)
    if isinstance(event, Seen):
        return Seen([_use(fields) for fields in event.uses])
    return typing.cast(Event, event)


def _use(fields: Any) -> Use:
    use: Use = _record(Use, [*fields] if type(fields) is tuple else fields)
    _shaped([*use.within], (str,) * len(use.within))
    return use


def _record(kind: Any, fields: Any) -> Any:
    return kind(*_shaped(fields, _field_types(kind)))


@cache
def _field_types(kind: type) -> tuple[Any, ...]:
    return tuple(get_origin(hint) or hint for hint in kind.__annotations__.values())


def read_raised(error: object) -> Raised:
    types, message, sites = _shaped(error, (list, str, list))
    names = [name[:MAX_MESSAGE] for name in _shaped(types, (str,) * max(len(types), 1))]
    return Raised(names, message[:MAX_MESSAGE], _sites(sites))


def _payload(line: bytes) -> Any:
    try:
        return decode(line[1:].decode("ascii"))
    except ValueError as error:
        raise Garbled from error


def _shaped(fields: Any, kinds: tuple[type, ...]) -> list[Any]:
    if type(fields) is not list or len(fields) != len(kinds):
        raise Garbled
    for field, kind in zip(fields, kinds, strict=True):
        if kind is not object and type(field) is not kind:
            raise Garbled
        if kind is int and field.bit_length() > 64:  # it may be too long for Python to print
            raise Garbled
    return fields


def _sites(sites: list[Any]) -> list[Site]:
    shaped = (_shaped(site, (str, int, str)) for site in sites[-MAX_SITES:])
    return [(file, line, function[:MAX_MESSAGE]) for file, line, function in shaped]
