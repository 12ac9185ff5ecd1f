"""Shows that a batch has left its process as it found it, so that the next needs no new one.

Most beginners' functions can reach only plain data. For them it is enough to note what that data
is before the batch, and to look again afterwards. Code that could reach anything else is given up
on. This guards against accidents only: the process has nothing in it but the same student's code.
"""

import builtins
import opcode
import os
import random
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from operator import is_
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, NamedTuple

# Modules with no settings, or with none that outlast a test: `random` is seeded for each.
INERT_MODULES = frozenset(
    {"__future__", "bisect", "collections", "copy", "functools", "heapq", "itertools", "math"}
    | {"operator", "random", "re", "string", "typing"}
)
_REACHING_NAMES = frozenset(
    {"open", "file", "eval", "exec", "execfile", "compile", "globals", "locals", "vars", "help"}
    | {"getattr", "setattr", "delattr", "attrgetter", "methodcaller", "breakpoint", "reload"}
    | {"dispatch_table"}  # the one setting of `copy`
)
_HARMLESS_DUNDERS = frozenset(
    {"__name__", "__doc__", "__module__", "__qualname__", "__init__", "__repr__", "__future__"}
    | {"__firstlineno__", "__static_attributes__", "__annotations__"}
)
_ATTRIBUTE_WRITES = frozenset(opcode.opmap[name] for name in ("STORE_ATTR", "DELETE_ATTR"))
_IMPORT = opcode.opmap["IMPORT_NAME"]
_CONSTANT_TYPES = frozenset(
    {type(None), bool, int, float, complex, str, bytes, range, GetSetDescriptorType}
)
_IMMUTABLE_TYPE = 1 << 8  # a flag of the classes that are written in C
_MOST_PARTS = 50_000  # a new copy of the process costs less than looking at more
_UNSET = "not set"  # compared by identity
_STANDARD_BUILTINS = dict(vars(builtins))
_PLAIN_INSTANCE_BYTES = type("Plain", (), {}).__basicsize__
_LIBRARY = os.path.dirname(os.__file__)
_SHARED_RANDOM = random.getstate.__self__  # type: ignore[attr-defined]


class Abilities(NamedTuple):
    """What some code, and the code nested in it, could do."""

    names: tuple[str, ...]
    reaches_anything: bool
    imports: bool
    writes_attributes: bool


def abilities_of(code: CodeType) -> Abilities:
    names: set[str] = set()
    operations: set[int] = set()
    pending = [code]
    for nested in pending:
        pending += [constant for constant in nested.co_consts if type(constant) is CodeType]
        names.update(nested.co_names)
        operations.update(nested.co_code[::2])
    dunders = {name for name in names if name.startswith("__")}
    return Abilities(
        tuple(names),
        reaches_anything=bool(names & _REACHING_NAMES or dunders - _HARMLESS_DUNDERS),
        imports=_IMPORT in operations,
        writes_attributes=not _ATTRIBUTE_WRITES.isdisjoint(operations),
    )


_remembered_abilities = cache(abilities_of)


class _Unbounded(Exception):
    """Something was reached whose changes could not be seen."""


class ReachableState:
    """All that these statements can reach from `namespace`, as it is now."""

    def __init__(self, statements: Iterable[CodeType], namespace: Mapping[str, Any]) -> None:
        self._before: list[tuple[Any, list[Any]]] = []
        self._writes_attributes = self._reaches_library = False
        try:
            roots = [value for code in statements for value in self._named_by(code, namespace)]
            self._note_all(roots)
            self._bounded = not (self._writes_attributes and self._reaches_library)
        except Exception:  # also whatever an unusual object raises when it is looked at
            self._bounded = False
        if not self._bounded:
            self._before.clear()

    def is_unchanged(self) -> bool:
        try:
            for value, before in self._before:
                now = self._parts(value)
                if len(now) != len(before) or not all(map(is_, now, before)):
                    return False
        except Exception:
            return False
        return self._bounded

    def _note_all(self, pending: list[Any]) -> None:
        seen: set[int] = set()
        room = _MOST_PARTS
        for value in pending:
            if type(value) in _CONSTANT_TYPES or id(value) in seen:
                continue
            seen.add(id(value))
            if type(value) in (list, tuple, set, frozenset, dict) and len(value) > room:
                raise _Unbounded
            parts = self._parts(value)
            room -= len(parts)
            self._before.append((value, parts))
            if not _CONSTANT_TYPES.issuperset(map(type, parts)):
                pending += parts

    def _parts(self, value: Any) -> list[Any]:
        """What `value` leads to. It has not changed as long as these are the same objects."""
        kind = type(value)
        if kind in (list, tuple, set, frozenset):
            return list(value)
        if kind is dict:
            return [*value, *value.values()]
        if _is_from_inert_module(value):
            self._reaches_library = True
            return []
        if kind is FunctionType:
            return self._function_parts(value)
        if kind is CellType:
            return _cell_parts(value)
        if kind is property:
            return [value.fget, value.fset, value.fdel]
        if kind in (staticmethod, classmethod):
            return [value.__func__]
        if kind is type and value.__flags__ & _IMMUTABLE_TYPE:
            return []
        if kind is type:
            return [*value.__bases__, *vars(value), *vars(value).values()]
        if _is_plain_class(kind):
            return [kind, object.__getattribute__(value, "__dict__")]
        raise _Unbounded

    def _function_parts(self, function: FunctionType) -> list[Any]:
        cells = function.__closure__ or ()
        if function.__globals__.get("__package__") == __package__:
            # One of our wrappers, which keeps nothing from one batch to the next.
            enclosed = [part for cell in cells for part in _cell_parts(cell)]
            return [vars(function), *filter(callable, enclosed)]
        named = self._named_by(function.__code__, function.__globals__)
        return [function.__defaults__, function.__kwdefaults__, vars(function), *cells, *named]

    def _named_by(self, code: CodeType, namespace: Mapping[str, Any]) -> list[Any]:
        abilities = _remembered_abilities(code)
        if abilities.reaches_anything or abilities.imports:
            raise _Unbounded
        self._writes_attributes |= abilities.writes_attributes
        return [_look_up(name, namespace) for name in abilities.names]


def _look_up(name: str, namespace: Mapping[str, Any]) -> Any:
    """The standard built-ins and our instruments keep nothing, but a student may have added one."""
    if name in namespace:
        return namespace[name]
    built_in = namespace.get("__builtins__", {}).get(name, _UNSET)
    is_added = name.isidentifier() and built_in is not _STANDARD_BUILTINS.get(name)
    return built_in if is_added else _UNSET


def _cell_parts(cell: CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def _is_plain_class(kind: type) -> bool:
    """Whether its instances keep all their state in their `__dict__`."""
    if type(kind) is not type or kind.__flags__ & _IMMUTABLE_TYPE:
        return False
    return kind.__basicsize__ == _PLAIN_INSTANCE_BYTES and not kind.__itemsize__


def _is_from_inert_module(value: Any) -> bool:
    kind = type(value)
    if kind is MethodType or kind is BuiltinFunctionType:
        owner = value.__self__
        return owner is _SHARED_RANDOM or (type(owner) is ModuleType and _is_inert(vars(owner)))
    if kind is ModuleType:
        return _is_inert(vars(value))
    if kind is FunctionType:
        return not value.__closure__ and _is_inert(value.__globals__)
    if kind is not type or value.__module__ not in INERT_MODULES:
        return False
    namespace = getattr(sys.modules.get(value.__module__), "__dict__", {})
    return namespace.get(value.__name__) is value and _is_inert(namespace)


def _is_inert(namespace: Mapping[str, Any]) -> bool:
    """A student's own `random.py` is not the library's."""
    name = str(namespace.get("__name__")).lstrip("_")
    return name in INERT_MODULES and str(namespace.get("__file__", _LIBRARY)).startswith(_LIBRARY)
