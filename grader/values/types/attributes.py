"""Reads the attributes of real objects, whose code may be a student's."""

import gc
import sys
from collections import deque
from functools import cached_property
from types import MemberDescriptorType, SimpleNamespace
from typing import Any, NamedTuple

from grader.values.protocol import EXACT, MAX_SIZE, Oversized

# A property such as `inverse` makes a new object with the same property, and so on for ever.
_MOST_GENERATIONS = 2
MOST_DEFAULTS = 50
_HEAP_TYPE = 1 << 9
_COLLECTIONS = (list, tuple, dict, set, frozenset, deque)


class ClassLayout(NamedTuple):
    """What a class, with its bases, says about its objects."""

    slots: dict[str, Any]
    properties: tuple[str, ...]
    defaults: tuple[tuple[str, Any], ...]  # public scalars that stand in the class itself


def is_course_class(kind: type) -> bool:
    """Whether a class was written for the course. A library's insides are its own business."""
    if kind is SimpleNamespace:
        return True
    if not kind.__flags__ & _HEAP_TYPE or not (kind.__dictoffset__ or hasattr(kind, "__slots__")):
        return False
    name = str(kind.__module__)
    module = sys.modules.get(name)
    if getattr(module, kind.__name__, None) is not kind:
        return True
    installed = "-packages" in str(getattr(module, "__file__", ""))
    return not installed and name.partition(".")[0] not in sys.stdlib_module_names


class Inspector:
    """Serves the writing of one value."""

    def __init__(self) -> None:
        self._layouts: dict[int, ClassLayout] = {}
        self._is_course_class: dict[int, bool] = {}
        # How many properties it took to make each thing, which is kept so that its id is too.
        self._generations: dict[int, tuple[int, object]] = {}

    def layout(self, kind: type) -> ClassLayout:
        if id(kind) not in self._layouts:
            self._layouts[id(kind)] = _layout(kind)
        return self._layouts[id(kind)]

    def stored(self, value: object) -> dict[str, Any]:
        attributes = {}
        for name, slot in self.layout(type(value)).slots.items():
            try:
                attributes[name] = slot.__get__(value)
            except AttributeError:
                continue  # it was never set
        if type(value).__dictoffset__:
            own = object.__getattribute__(value, "__dict__")
            attributes |= {name: item for name, item in own.items() if type(name) is str}
        return attributes

    def public(self, value: object) -> dict[str, Any]:
        stored = self.stored(value)
        attributes = {name: item for name, item in stored.items() if not name.startswith("_")}
        properties = self.layout(type(value)).properties
        if not properties:
            return attributes
        self._generations |= {id(part): (0, part) for part in self._new_within(value)}
        generation = self._generations[id(value)][0] + 1
        for name in properties:
            try:
                item = getattr(value, name)
            except Exception:
                continue  # such as the `top` of an empty stack
            made = self._new_within(item)
            if generation > _MOST_GENERATIONS and any(map(self._is_object, made)):
                attributes.pop(name, None)
                continue
            self._generations |= {id(part): (generation, part) for part in made}
            attributes[name] = item
        return attributes

    def _is_object(self, value: object) -> bool:
        kind = type(value)
        if id(kind) not in self._is_course_class:
            self._is_course_class[id(kind)] = is_course_class(kind)
        return self._is_course_class[id(kind)]

    def _new_within(self, value: object) -> list[object]:
        """The collections and objects that a value stores, and that have not been met before."""
        found: dict[int, object] = {}
        waiting = [value]
        while waiting:
            part = waiting.pop()
            if id(part) in found or id(part) in self._generations:
                continue
            if issubclass(type(part), _COLLECTIONS):
                waiting += gc.get_referents(part)
            elif self._is_object(part):
                waiting += self.stored(part).values()
            else:
                continue
            found[id(part)] = part
            if len(found) > MAX_SIZE:
                raise Oversized
        return list(found.values())


def _layout(kind: type) -> ClassLayout:
    members: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if base is not SimpleNamespace and base.__flags__ & _HEAP_TYPE:
            members |= vars(base)
    slots, properties, defaults = {}, [], []
    for name, member in members.items():
        if type(member) is MemberDescriptorType:
            slots[name] = member
        elif name.startswith("_"):
            continue
        elif _is_property(member):
            properties.append(name)
        elif (
            type(member) in EXACT or type(member) is float or (type(member) is tuple and not member)
        ):
            defaults.append((name, member))
    return ClassLayout(slots, tuple(properties), tuple(defaults[:MOST_DEFAULTS]))


def _is_property(member: object) -> bool:
    return issubclass(type(member), cached_property) or hasattr(type(member), "__set__")
