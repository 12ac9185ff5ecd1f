"""What code that was read as Python 2 finds around it: built-ins, helpers and modules."""

import builtins
import sys
from collections.abc import Iterable
from functools import reduce
from itertools import zip_longest
from types import FunctionType, ModuleType
from typing import Any

from grader.worker import python2_modules as modules
from grader.worker.python2_methods import adapt_class, adapt_method, old_attribute
from grader.worker.python2_order import Function, cmp, extreme, ordered, sorted_
from grader.worker.python2_text import (
    PrintStatement,
    adapt_str,
    evaluated_input,
    formatted,
    raw_input,
)


def import_module(name: str) -> ModuleType | None:
    """A module as Python 2 had it, or None if the usual import will do."""
    if name == "__builtin__":
        return modules.overlaid(builtins, _NAMED)
    return modules.import_module(name)


def _range(*bounds: int) -> list[int]:
    return list(range(*bounds))


def _zip(*iterables: Iterable[Any], strict: bool = False) -> list[Any]:
    return list(zip(*iterables, strict=strict))


def _map(function: Function | None, first: Iterable[Any], *others: Iterable[Any]) -> list[Any]:
    if function is None:
        return list(zip_longest(first, *others) if others else first)
    function = adapt_str(function)
    return [function(*values) for values in zip_longest(first, *others)]


def _filter(function: Function | None, iterable: Iterable[Any]) -> Any:
    kept = filter(function, iterable)
    if isinstance(iterable, str):
        return "".join(kept)
    return tuple(kept) if isinstance(iterable, tuple) else list(kept)


def _round(number: Any, ndigits: int = 0) -> float:
    """A float, with halves rounded away from zero."""
    if isinstance(number, str):
        raise TypeError("a float is required")
    value = float(number)
    nearest = round(value, ndigits)
    if nearest == value or value != value:
        return nearest
    numerator, denominator = abs(value).as_integer_ratio()
    up, down = 10 ** max(ndigits, 0), 10 ** max(-ndigits, 0)
    halves, remainder = divmod(2 * numerator * up, denominator * down)
    if remainder or halves % 2 == 0:
        return nearest
    return float((halves + 1) // 2 * down / up) * (1 if value > 0 else -1)


def _open(name: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    """Every file is read and written as `str`."""
    if "b" in mode:
        options |= {"encoding": "latin-1", "newline": ""}
    return builtins.open(name, mode.replace("b", "").replace("U", "") or "r", *arguments, **options)


def _apply(function: Function, arguments: Any = (), options: Any = None) -> Any:
    return function(*arguments, **(options or {}))


def _exception(kind: Any, value: Any = None, traceback: Any = None) -> Any:
    """What `raise kind, value, traceback` raises."""
    if value is None:
        return kind
    if not isinstance(value, kind):
        value = kind(*value) if isinstance(value, tuple) else kind(value)
    return value.with_traceback(traceback)


def _import_all(module: str) -> None:
    """`from module import *` in a function. The names become global."""
    exec(f"from {module} import *", sys._getframe(1).f_globals)


_NAMED: dict[str, object] = {
    "StandardError": Exception,
    "apply": _apply,
    "basestring": str,
    "cmp": cmp,
    "file": lambda *arguments: _open(*arguments),
    "filter": _filter,
    "input": evaluated_input,
    "intern": sys.intern,
    "long": int,
    "map": _map,
    "max": extreme(max),
    "min": extreme(min),
    "open": _open,
    "range": _range,
    "raw_input": raw_input,
    "reduce": reduce,
    "reload": lambda module: module,
    "round": _round,
    "sorted": sorted_,
    "unichr": chr,
    "unicode": str,
    "xrange": range,
    "zip": _zip,
}
# Error messages and design rules know a function by its name.
for _name, _function in _NAMED.items():
    if isinstance(_function, FunctionType):
        _function.__name__ = _function.__qualname__ = _name

BUILTINS: dict[str, object] = _NAMED | {
    "<attribute>": old_attribute,
    "<class>": adapt_class,
    "<divide>": modules.divide,
    "<exception>": _exception,
    "<formatted>": formatted,
    "<import all>": _import_all,
    "<method>": adapt_method,
    "<ordered>": ordered,
    "<print>": PrintStatement,
    "<repr>": repr,
    "<str>": adapt_str,
}
