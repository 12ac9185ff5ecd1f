"""Questions about all that a decoded value holds, however deep or circular it is."""

from collections.abc import Callable, Iterator
from typing import Any

from grader.values.protocol import EXACT, LinkedType, Objects, ValueType
from grader.values.registry import type_of
from grader.values.types.objects import Instance, attributes_of
from grader.values.types.opaque import Opaque
from grader.values.types.plots.model import Plot

_PLAIN = EXACT | {float, complex, list, tuple, dict, set, frozenset}


def walk(value: Any, enter: Callable[[Any], bool] = lambda part: True) -> Iterator[Any]:
    """The value and its parts, but for the `EXACT` ones, of which there is nothing to ask."""
    waiting = [value]
    seen = set()
    while waiting:
        part = waiting.pop()
        if type(part) in EXACT or id(part) in seen:
            continue
        member = type_of(part)
        if isinstance(member, LinkedType):
            seen.add(id(part))
        yield part
        if enter(part):
            waiting += [inner for inner in member.parts(part) if type(inner) not in EXACT]


def is_plain(value: Any) -> bool:
    """Whether its literal means the same in any program, with nothing imported or defined."""
    return all(type(part) in _PLAIN for part in walk(value))


def needs_reviving(value: Any) -> bool:
    members = (type_of(part) for part in walk(value) if type(part) not in _PLAIN)
    return any(type(member).revive is not ValueType.revive for member in members)


def form(value: Any) -> frozenset[object]:
    """What a `check` may take for granted: which types hold which, and how long rows are."""
    facts = {_form_of(value, 0)}
    for number, outer in enumerate(walk(value)):
        where = type(outer), number == 0
        for inner in type_of(outer).parts(outer):
            facts.add((where, _form_of(inner, len(inner) if type(inner) in (list, tuple) else 0)))
        if type(outer) is dict:
            facts |= {(where, type(key), type(item)) for key, item in outer.items()}
    return frozenset(facts)


def _form_of(value: Any, length: int) -> object:
    member = type_of(value)
    return type(value), member.name(value), member.form(value), length


def opaque_within(value: Any) -> list[Opaque]:
    return [part for part in walk(value) if type(part) is Opaque]


def outermost_objects(value: Any) -> list[Instance]:
    return [part for part in walk(value, _is_no_object) if type(part) is Instance]


def why_incomparable(value: Any, objects: Objects) -> str:
    """Why no answer could be told right or wrong by comparing it with this one, if that is so."""
    if type(value) in EXACT:
        return ""

    def by_attributes(part: Any) -> bool:
        return type(part) is not Instance or objects == "attributes" or not part._text

    for instance in outermost_objects(value):
        if objects == "repr" and not instance._text:
            return (
                f"an object of the class {instance._name}, whose repr cannot be compared. "
                "Give the class a `__repr__` that works for it, or use `objects: attributes`."
            )
        if not attributes_of(instance) and by_attributes(instance):
            return _nothing_public(instance)
    for part in walk(value, by_attributes):
        if type(part) is Opaque and not part.is_telling():
            return (
                f"{part.text[:200]}, which cannot be compared. "
                "Make the call give what it holds, such as a list or an attribute."
            )
        if type(part) is Plot and any(chart.series[0].kind == "other" for chart in part.charts):
            return "a kind of chart that cannot be compared. Have a person mark it."
        if type(part) is Instance and part._secretive and not part._text:
            return _nothing_public(part)
    return ""


def _is_no_object(part: Any) -> bool:
    return type(part) is not Instance


def _nothing_public(instance: Instance) -> str:
    return (
        f"an object of the class {instance._name}, which cannot be compared, as it has no public "
        "attribute. Make the call give what its methods return, or compare it by a `__repr__`."
    )


def is_deeper_than(value: Any, levels: int) -> bool:
    """True also of a value that holds itself."""
    level = {id(value): value}
    for _ in range(levels):
        parts = (part for outer in level.values() for part in type_of(outer).parts(outer))
        level = {id(part): part for part in parts if type(part) not in EXACT}
    return bool(level)
