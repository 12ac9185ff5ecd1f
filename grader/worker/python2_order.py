"""Python 2's order, in which any two values can be compared."""

import operator
from collections.abc import Callable, Iterable
from functools import cmp_to_key
from typing import Any

Function = Callable[..., Any]

COMPARISONS: dict[str, Function] = {
    f"__{name}__": getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")
}


def cmp(left: Any, right: Any) -> int:
    if left is right or left == right:
        return 0
    return -1 if ordered(left) < ordered(right) else 1


def ordered(value: Any) -> Any:
    """A stand-in that can be compared with any other. Numbers stand for themselves."""
    kind = type(value)
    return value if kind is int or kind is float else _Ordered(value)


class _Ordered:
    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def _comparison(compare: Function) -> Function:
    def method(self: _Ordered, other: Any) -> Any:
        right = other.value if type(other) is _Ordered else other
        try:
            return compare(self.value, right)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise  # from the student's own comparison
        return compare(_compare_unlike(self.value, right), 0)

    return method


for _name, _compare in COMPARISONS.items():
    setattr(_Ordered, _name, _comparison(_compare))


def _compare_unlike(left: Any, right: Any) -> int:
    """Compare two values that Python 3 will not."""
    if any(isinstance(left, kind) and isinstance(right, kind) for kind in (list, tuple)):
        differences = (cmp(first, second) for first, second in zip(left, right, strict=False))
        return next(filter(None, differences), len(left) - len(right))
    if isinstance(left, dict) and isinstance(right, dict):
        return len(left) - len(right) or cmp(_difference(left, right), _difference(right, left))
    return cmp(_rank(left), _rank(right))


def _difference(mapping: dict[Any, Any], other: dict[Any, Any]) -> Any:
    """The first item that the other dictionary does not have."""
    items = (item for item in mapping.items() if item not in other.items())
    return min(items, key=ordered, default=None)


def _rank(value: Any) -> tuple[int, str, int]:
    """None comes first, then numbers, then the rest by the name of their type."""
    if value is None:
        return 0, "", 0
    if hasattr(type(value), "__float__"):
        return 1, "", 0
    return 2, type(value).__name__, id(value)


def sort(
    method: Function,
    items: list[Any],
    /,
    cmp: Function | None = None,
    key: Function | None = None,
    reverse: bool = False,
) -> None:
    """Sort `items` by calling `method`, which is their `sort`."""
    if cmp is not None:
        method(key=_then(key, cmp_to_key(cmp)), reverse=reverse)
        return
    before = list(items)
    try:
        method(key=key, reverse=reverse)
    except TypeError:
        items[:] = before
        method(key=_then(key, ordered), reverse=reverse)


def sorted_(iterable: Iterable[Any], /, *arguments: Any, **options: Any) -> list[Any]:
    items = list(iterable)
    sort(items.sort, items, *arguments, **options)
    return items


def extreme(choose: Function) -> Function:
    """`min` or `max`, over values of any types."""

    def chosen(*values: Any, key: Function | None = None, **options: Any) -> Any:
        items = list(values[0]) if len(values) == 1 else values
        try:
            return choose(items, key=key, **options)
        except TypeError:
            return choose(items, key=_then(key, ordered), **options)

    return chosen


def _then(key: Function | None, wrap: Function) -> Function:
    return wrap if key is None else lambda item: wrap(key(item))
