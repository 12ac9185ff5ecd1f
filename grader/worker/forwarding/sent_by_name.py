"""What both processes have a copy of, and so can be sent by its name: libraries and their parts."""

import importlib
import sys
import types
from collections.abc import Container
from types import BuiltinFunctionType, FunctionType, ModuleType

Name = tuple[str, str]  # a module, and a dotted path within it

BASIC_TYPES = (bool, int, float, complex, str, bytes, list, tuple, dict, set, frozenset)
_CONSTANTS = ((NotImplemented, "NotImplemented"), (Ellipsis, "Ellipsis"))
_TYPE_NAMES = {kind: name for name, kind in vars(types).items() if isinstance(kind, type)}


def library_name(value: object, own_modules: Container[str]) -> Name | None:
    for constant, word in _CONSTANTS:
        if value is constant:
            return "builtins", word
    kind = type(value)
    if not issubclass(kind, (ModuleType, type, FunctionType, BuiltinFunctionType)):
        return None
    if isinstance(value, ModuleType):
        name = value.__name__, ""
    elif isinstance(value, type) and value in _TYPE_NAMES:
        name = "types", _TYPE_NAMES[value]
    else:
        name = getattr(value, "__module__", None) or "", getattr(value, "__qualname__", "")
    return name if name[0] not in own_modules and loaded(name) is value else None


def loaded(name: Name) -> object:
    """None, unless its module has been imported."""
    module, path = name
    found: object = sys.modules.get(module)
    for step in path.split(".") if path else ():
        found = getattr(found, "__dict__", {}).get(step)
    return found


def imported(name: Name) -> object:
    try:
        importlib.import_module(name[0])
    except ImportError:
        return None
    return loaded(name)


def is_harmless(value: object) -> bool:
    """All that tests may name to the code. Given its own `getattr`, it might read itself out."""
    if any(value is each for each in (*BASIC_TYPES, NotImplemented, Ellipsis)):
        return True
    return isinstance(value, type) and issubclass(value, BaseException)
