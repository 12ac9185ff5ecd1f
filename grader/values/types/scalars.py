"""None, truth values, numbers, text and bytes.

A subclass counts as its base type and is read through the base's methods, so that it cannot lie
about its contents.
"""

import cmath
import math
from collections.abc import Iterator
from typing import Any

from grader.values.edits import rearranged, spread
from grader.values.protocol import (
    Difference,
    MatchOutline,
    Near,
    Options,
    Printer,
    ValueType,
    View,
    Writing,
    checked,
)

NOISE = 1e-12  # how far from zero rounding may leave a result that should be zero
_COSINE_OF_RIGHT_ANGLE = math.cos(math.pi / 2)
_LARGEST_POSITION = 1e300  # so that a mean of positions cannot overflow


class Scalars(ValueType):
    tags = ("int", "bytes", "bytearray", "complex")
    kinds = (type(None), bool, int, float, complex, str, bytes, bytearray)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        """No tag means that the content stands for the value."""
        kind = type(value)
        if kind is int:
            return "int", hex(value)  # JSON itself takes all but the longest
        if issubclass(kind, int):
            return "", int.__int__(value)
        if issubclass(kind, float):
            return "", float.__float__(value)
        if issubclass(kind, str):
            return "", str.__str__(value)
        if issubclass(kind, bytes):
            return "bytes", bytes.hex(value)
        if issubclass(kind, bytearray):
            return "bytearray", bytearray.hex(value)
        return "complex", [value.real, value.imag]

    def read(self, tag: str, content: Any) -> Any:
        if tag == "int":
            return int(content, 16)
        if tag == "complex":
            return complex(*checked(content, float, float))
        return bytes.fromhex(content) if tag == "bytes" else bytearray.fromhex(content)

    def compare(self, expected: Any, actual: Any, options: Options) -> Difference | None:
        if expected == actual:
            return None
        if type(expected) in (float, complex) and _is_close(expected, actual, options):
            return None
        return Difference(expected, actual)

    def outline(self, value: Any, options: Options) -> MatchOutline:
        if type(value) is bytearray:
            return MatchOutline(bytes(value))
        return MatchOutline(number=position(value) if type(value) is float else 0.0)

    def show(self, value: Any, printer: Printer) -> str:
        if type(value) is float and not math.isfinite(value):
            return f"float('{value}')"
        return hex(value) if type(value) is int and value.bit_length() > 10_000 else repr(value)

    def view(self, value: Any) -> View | None:
        if type(value) in (bytes, bytearray):
            return View(list(value), type(value))
        if type(value) is complex:
            return View({"real": value.real, "imag": value.imag}, lambda parts: complex(**parts))
        return None

    def spoil(self, value: Any, near: Near) -> Iterator[Any]:
        kind = type(value)
        if kind is bool:
            yield not value
        elif kind in (int, float):
            others = value + 1, value - 1, 0, -value, value * 2, value // 2, value * 10
            yield from map(kind, others)
        elif kind is str:
            yield from rearranged(value)
            yield from (value.upper(), value.lower(), f"{value}a", f"{value} ")
            yield from (f"{value[:at]}z{value[at + 1 :]}" for at in spread(len(value)))
        else:
            yield from super().spoil(value, near)


def position(number: float) -> float:
    return 0.0 if math.isnan(number) else max(-_LARGEST_POSITION, min(number, _LARGEST_POSITION))


def is_zero_but_for_rounding(number: complex) -> bool:
    """Tells `0.1 + 0.2 - 0.3` and `sin(pi)` from a small quantity such as 1.602e-19."""
    if type(number) is complex:
        return is_zero_but_for_rounding(number.real) and is_zero_but_for_rounding(number.imag)
    size = abs(number)
    if not size < NOISE:
        return False
    # A difference of ordinary numbers keeps only their last few bits.
    if math.ldexp(size, 60).is_integer():
        return True
    hundredths = 100 * size / _COSINE_OF_RIGHT_ANGLE
    return math.isclose(hundredths, round(hundredths), rel_tol=1e-12)


def _is_close(expected: complex, actual: complex, options: Options) -> bool:
    if cmath.isnan(expected) or cmath.isnan(actual):
        return cmath.isnan(expected) and cmath.isnan(actual)
    margin = options.tolerance or (NOISE if is_zero_but_for_rounding(expected) else 0.0)
    return cmath.isclose(expected, actual, rel_tol=options.relative, abs_tol=margin)
