"""What the built-in and standard functions cost, in items touched.

A function that is not named here costs nothing, so a gap can never make right work look slow.
"""

from array import array
from collections import UserList, deque
from collections.abc import Callable, Sequence
from itertools import accumulate
from types import BuiltinMethodType, MethodDescriptorType, MethodType, MethodWrapperType, ModuleType
from typing import Any

# From a call's arguments, a method's object first, as they are before the call.
Cost = Callable[[Sequence[Any]], int]

_DICT: dict[object, object] = {}
_CONTAINERS = (list, tuple, str, bytes, bytearray, deque, set, frozenset, dict, array, UserList)
_VIEWS = (range, type(_DICT.keys()), type(_DICT.values()), type(_DICT.items()))
# Those in which `in` has to look at one item after another.
SEARCHED = (list, tuple, deque, array, UserList, type(_DICT.values()))


def size(value: Any) -> int:
    if isinstance(value, _CONTAINERS + _VIEWS):
        return len(value)
    return int(getattr(value, "size", 0)) if type(value).__module__ == "numpy" else 0


def built(value: Any) -> int:
    """The cost of having made this value from others."""
    return len(value) if isinstance(value, _CONTAINERS) else 0


def search(arguments: Sequence[Any]) -> int:
    """Up to the first match, within the bounds if any are given."""
    items, wanted, *bounds = arguments
    span = range(len(items))[slice(*(*bounds, None, None)[:2])]
    try:
        return int(items.index(wanted, span.start, span.stop)) - span.start + 1
    except (ValueError, AttributeError):
        return len(span)


def shift(arguments: Sequence[Any]) -> int:
    """The items after a position move when one is put in or taken out there."""
    items, position = arguments[0], arguments[1] if len(arguments) > 1 else -1
    return len(range(len(items))[position:])


def _first(arguments: Sequence[Any]) -> int:
    return size(arguments[0])


def _every(arguments: Sequence[Any]) -> int:
    return sum(map(size, arguments))


def _given(arguments: Sequence[Any]) -> int:
    return _every(arguments[1:])


def _smallest(arguments: Sequence[Any]) -> int:
    """Only a set can be asked about its items without going through them."""
    if all(isinstance(argument, set | frozenset) for argument in arguments):
        return min(map(size, arguments))
    return _given(arguments)


def _alone(arguments: Sequence[Any]) -> int:
    return _first(arguments) if len(arguments) == 1 else 0


def _halving(arguments: Sequence[Any]) -> int:
    return _first(arguments).bit_length()


def _sorting(arguments: Sequence[Any]) -> int:
    return _first(arguments) * _halving(arguments)


def _joining(arguments: Sequence[Any]) -> int:
    pieces = arguments[1]
    return size(pieces) + (_every(pieces) if isinstance(pieces, list | tuple) else 0)


def _summing(arguments: Sequence[Any]) -> int:
    """A sum of lists copies all that it has so far, for each one."""
    items, start = arguments[0], arguments[1] if len(arguments) > 1 else 0
    if not isinstance(start, list | tuple):
        return size(items)
    return sum(accumulate(map(size, items), initial=len(start)))


def _skipping(arguments: Sequence[Any]) -> int:
    """`islice` goes through the items before its start. An iterator is charged as it is drawn."""
    return min(arguments[1] or 0, _first(arguments)) if len(arguments) > 2 else 0


def _membership(arguments: Sequence[Any]) -> int:
    return search(arguments) if isinstance(arguments[0], (*SEARCHED, str)) else 0


def _combining(arguments: Sequence[Any]) -> int:
    return sum(map(built, arguments))


def _nothing(arguments: Sequence[Any]) -> int:
    """For a function that is charged only for what it draws from an iterator or calls."""
    return 0


def _named(cost: Cost, owners: str, names: str) -> dict[str, Cost]:
    return {f"{owner}.{name}": cost for owner in owners.split() for name in names.split()}


_COSTS = {
    **_named(_first, "builtins", "list tuple set frozenset dict bytes bytearray str repr"),
    **_named(_summing, "builtins", "sum"),
    **_named(_alone, "builtins", "min max"),
    **_named(_nothing, "builtins", "any all map filter"),
    **_named(_nothing, "itertools", "takewhile dropwhile filterfalse starmap groupby accumulate"),
    **_named(_sorting, "builtins", "sorted"),
    **_named(_sorting, "list", "sort"),
    **_named(_sorting, "statistics", "median median_low median_high"),
    **_named(search, "list tuple deque array", "index __contains__"),
    **_named(_membership, "operator", "contains"),
    **_named(_combining, "operator", "add concat or_"),
    **_named(_skipping, "itertools", "islice"),
    **_named(_given, "array", "array"),
    **_named(search, "str bytes", "index find __contains__"),
    **_named(search, "operator", "indexOf"),
    **_named(shift, "list", "insert pop"),
    **_named(_first, "list tuple deque array", "count remove reverse copy"),
    **_named(_first, "operator", "countOf"),
    **_named(_first, "set frozenset dict", "copy difference issubset"),
    **_named(_first, "str bytes", "count replace split rsplit splitlines partition rpartition"),
    **_named(
        _first, "str bytes", "lower upper casefold title translate encode decode rfind rindex"
    ),
    **_named(_joining, "str bytes", "join"),
    **_named(_given, "list deque", "extend extendleft"),
    **_named(_given, "set frozenset dict Counter", "update difference_update issuperset fromkeys"),
    **_named(_smallest, "set frozenset", "intersection intersection_update isdisjoint"),
    **_named(_every, "set frozenset", "union symmetric_difference"),
    **_named(_first, "collections", "Counter deque OrderedDict"),
    **_named(_first, "Counter", "most_common"),
    **_named(_first, "copy", "copy deepcopy"),
    **_named(_first, "math", "fsum prod"),
    **_named(_first, "statistics", "mean fmean mode multimode stdev variance"),
    **_named(_given, "functools", "reduce"),
    **_named(_given, "Random", "shuffle"),
    **_named(_halving, "bisect", "bisect_left bisect_right"),
    **_named(_first, "bisect", "insort_left insort_right"),
    **_named(_halving, "heapq", "heappush heappop heapreplace heappushpop"),
    **_named(_first, "heapq", "heapify"),
    **_named(_every, "heapq", "nsmallest nlargest"),
    **_named(_given, "re", "findall finditer sub split search"),
}
# These go through their first argument only as far as they must.
STOPS_EARLY = (any, all)


def cost_of(function: Any) -> tuple[Cost | None, tuple[Any, ...]]:
    """What a call of it costs, and the object that it is bound to, if any."""
    name = getattr(function, "__name__", "")
    if type(function) is MethodDescriptorType:
        return _COSTS.get(f"{function.__objclass__.__name__}.{name}"), ()
    owner = function.__self__ if type(function) in _BOUND else None
    if owner is None or isinstance(owner, ModuleType):
        module = str(getattr(function, "__module__", "")).lstrip("_")
        if _is_numpy(module, name) or _is_pandas_class(module, function):
            return _every, ()
        return _COSTS.get(f"{module}.{name}"), ()
    kind = owner if isinstance(owner, type) else type(owner)
    if _is_numpy(kind.__module__, name):
        return _every, (owner,)
    names = [f"{base.__name__}.{name}" for base in kind.__mro__ if base.__module__ in _STANDARD]
    return next(filter(None, map(_COSTS.get, names)), None), (owner,)


_BOUND = (BuiltinMethodType, MethodType, MethodWrapperType)
_STANDARD = ("array", "builtins", "collections", "random")


def _is_pandas_class(module: str, function: Any) -> bool:
    return module.partition(".")[0] == "pandas" and isinstance(function, type)


def _is_numpy(module: str, name: str) -> bool:
    return module.partition(".")[0] == "numpy" and name not in ("searchsorted", "item")
