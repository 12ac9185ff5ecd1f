"""Reads a worker's lines. They may be forged, so nothing is believed until its shape is checked."""

from typing import Any, NamedTuple

from grader.values.codec import decode
from grader.worker.errors import MAX_MESSAGE, MAX_SITES

Site = tuple[str, int, str]  # file, line and function
Event = tuple[Any, ...]  # its name, then its fields

_EVENTS: dict[str, tuple[type, ...]] = {
    "at": (str, int),  # the top-level statement about to run
    "skipped": (str, int, str, list),  # ...why it was halted, and its error
    "ask": (str, str),  # a helper and its arguments, for the judge to answer
    "seen": (list,),  # watched uses in one case, in order: what, file and line
    "steps": (int,),
    "changed": (str, str, int),  # a variable, and the line that changed it
    "helper": (str, tuple, str, int),  # a helper, its arguments and its caller
    "made": (str, object, list, str, int),  # a function, a list that it made and those it had
    "subject": (str, object),  # a watched use, and what it was applied to
    "forced": (),
    "misuse": (str, str, str, int),  # how, a detail, and where
    "selected": (),
    "done": (),
}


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
    event = _payload(line)
    if not (line[:1] == b"!" and type(event) is list and event and type(event[0]) is str):
        raise Garbled
    if event[0] not in _EVENTS:
        raise Garbled
    fields = _shaped(event[1:], _EVENTS[event[0]])
    if event[0] == "seen":
        return "seen", [tuple(_shaped(sighting, (str, str, int))) for sighting in fields[0]]
    return tuple(event)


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
