"""Whether two plain values are the same: by value and by type, all the way down."""

import cmath
from typing import Any, Literal

Order = Literal["fixed", "any", "any-nested"]


def same(expected: Any, actual: Any, order: Order = "fixed", tolerance: float = 0.0) -> bool:
    kind = type(expected)
    if kind is not type(actual):
        return False
    if kind in (float, complex):
        close = cmath.isclose(expected, actual, rel_tol=1e-9, abs_tol=tolerance or 1e-12)
        return close or (cmath.isnan(expected) and cmath.isnan(actual))
    if kind not in (list, tuple, set, frozenset, dict):
        return bool(expected == actual)
    if len(expected) != len(actual):
        return False
    inner: Order = "any-nested" if order == "any-nested" else "fixed"
    if kind is dict:
        keys = zip(_sorted(expected, "fixed"), _sorted(actual, "fixed"), strict=True)
        return all(
            same(want, got) and same(expected[want], actual[got], inner, tolerance)
            for want, got in keys
        )
    if order != "fixed" or kind in (set, frozenset):
        expected, actual = _sorted(expected, inner), _sorted(actual, inner)
    return all(
        same(want, got, inner, tolerance) for want, got in zip(expected, actual, strict=True)
    )


def _sorted(items: Any, order: Order) -> list[Any]:
    return sorted(items, key=lambda item: _rank(item, order))


def _rank(value: Any, order: Order) -> tuple[str, Any]:
    """Puts any two values in an order, and equal ones side by side."""
    kind = type(value)
    if kind is dict:
        return "dict", sorted((_rank(k, "fixed"), _rank(held, order)) for k, held in value.items())
    if kind in (list, tuple, set, frozenset):
        ranks = [_rank(item, order) for item in value]
        return kind.__name__, ranks if kind in (list, tuple) and order == "fixed" else sorted(ranks)
    if kind is complex:
        return "complex", (value.real, value.imag)
    if value is None or value != value:
        return repr(value), 0
    return kind.__name__, value
