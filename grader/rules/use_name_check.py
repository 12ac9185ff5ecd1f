"""Checks that what a rule forbids or requires exists: a misspelt ban would never catch anyone."""

import builtins
import importlib
import importlib.util
import keyword
import sys
import warnings
from collections.abc import Collection
from types import ModuleType

from grader.spec.constructs import CONSTRUCTS
from grader.spec.wording import listed, nearest, quoted, suggestion

_TYPES = (str, list, dict, set, tuple, int, float)
_ACTS_WHEN_IMPORTED = ("antigravity", "this", "idlelib", "turtledemo")
_MODULES = sorted(name for name in sys.stdlib_module_names if not name.startswith("_"))


def objection(use: str, rule: str, provided: Collection[str]) -> str:
    """Why `use` cannot stand in `rule`, or nothing. `provided` names the course's own modules."""
    if use in CONSTRUCTS:
        return ""
    if use.startswith("import ") and _is_dotted(module := use.removeprefix("import ")):
        return _import_objection(module, provided)
    if not _is_dotted(use):
        return f"{quoted(use)} is not a name. {_respelling(use)}"
    if "." in use:
        return _dotted_objection(use, provided)
    if callable(getattr(builtins, use, None)):
        return ""
    return f"{quoted(use)} is not a built-in function. {_bare_advice(use, rule, provided)}"


def _is_dotted(text: str) -> bool:
    return all(name.isidentifier() and not keyword.iskeyword(name) for name in text.split("."))


def _respelling(use: str) -> str:
    match use.split():
        case ["from", module, "import", name]:
            return f"Write {listed([f'import {module}', f'{module}.{name}'])}."
        case [called] if _is_dotted(name := called.partition("(")[0]):
            return f"Write {quoted(name)}."
    if meant := nearest(use, sorted(CONSTRUCTS)):
        return f"Did you mean {quoted(meant)}?"
    return "Write a list of entries like `str.split`, `import re`, `while`, `slices` or `in`."


def _is_module(name: str, provided: Collection[str]) -> bool:
    if name in sys.stdlib_module_names or name in provided or name in sys.modules:
        return True
    return importlib.util.find_spec(name) is not None


def _import_objection(module: str, provided: Collection[str]) -> str:
    """A module that is not installed here may be elsewhere, so only a near miss is refused."""
    root = module.partition(".")[0]
    if _is_module(root, provided) or not (meant := nearest(root, [*_MODULES, *provided], 0.85)):
        return ""
    return f"There is no module {quoted(root)}. Did you mean `import {meant}`?"


def _bare_advice(name: str, rule: str, provided: Collection[str]) -> str:
    if methods := _methods_named(name):
        return f"For the method, write {listed(methods)}."
    if name in _MODULES or name in provided:
        return f"For the module, write `import {name}`."
    known = [*sorted(CONSTRUCTS), *(known for known in dir(builtins) if known.islower())]
    advice = suggestion(name, known, "Write a module's function in full, like `math.sqrt`.")
    if rule == "require":
        advice += " A function of the student's own belongs under `helpers`."
    return advice


def _methods_named(name: str) -> list[str]:
    return [f"{kind.__name__}.{name}" for kind in _TYPES if hasattr(kind, name)]


def _dotted_objection(use: str, provided: Collection[str]) -> str:
    root, *attributes = use.split(".")
    owner: object
    if isinstance(getattr(builtins, root, None), type):
        owner = getattr(builtins, root)
    elif root in sys.stdlib_module_names:
        owner = _standard_module(root)
    elif _is_module(root, provided):
        return ""
    else:
        meant = nearest(root, [*(kind.__name__ for kind in _TYPES), *_MODULES, *provided])
        options = _methods_named(attributes[-1]) or [
            ".".join([meant, *attributes]) if meant else f"import {root}"
        ]
        return f"{quoted(root)} is no type or installed module. Did you mean {listed(options)}?"
    path = root
    for name in attributes:
        if owner is None:  # a module that this machine lacks cannot be checked
            break
        found = getattr(owner, name, None)
        if found is None and isinstance(owner, ModuleType):
            found = _standard_module(f"{path}.{name}")
        if found is None:
            return f"{quoted(use)} names nothing. {_attribute_advice(owner, path, name)}"
        owner, path = found, f"{path}.{name}"
    if isinstance(owner, ModuleType):
        return f"{quoted(use)} is a module. Write `import {use}`."
    return ""


def _attribute_advice(owner: object, path: str, name: str) -> str:
    if methods := _methods_named(name):
        return f"Did you mean {listed(methods)}?"
    meant = nearest(name, dir(owner))
    return f"Did you mean `{path}.{meant}`?" if meant else f"`{path}` has no {quoted(name)}."


def _standard_module(name: str) -> ModuleType | None:
    if name.partition(".")[0] in _ACTS_WHEN_IMPORTED or "__" in name:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module(name)
    except ImportError:
        return None
