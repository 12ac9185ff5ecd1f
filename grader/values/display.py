"""Values written as Python, the same on every run."""

import math
from typing import Any


def literal(value: Any) -> str:
    """Like `repr`, but sets are sorted, and no number is too long or has no literal."""
    kind = type(value)
    if kind is list:
        return f"[{', '.join(map(literal, value))}]"
    if kind is tuple:
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if kind is dict:
        return f"{{{', '.join(f'{literal(key)}: {literal(held)}' for key, held in value.items())}}}"
    if kind in (set, frozenset) and value:
        items = f"{{{', '.join(sorted(map(literal, value), key=lambda text: (len(text), text)))}}}"
        return items if kind is set else f"frozenset({items})"
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    return hex(value) if kind is int and value.bit_length() > 10_000 else repr(value)
