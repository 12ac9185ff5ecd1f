"""numpy's arrays. Items are compared as the Python values that they are, whatever their width."""

import math
import re
import sys
from collections.abc import Iterable
from typing import Any

from grader.values.protocol import (
    MAX_SIZE,
    Classes,
    Comparison,
    Difference,
    MatchOutline,
    Options,
    Oversized,
    Pair,
    Printer,
    ValueType,
    View,
    Writing,
    checked,
)
from grader.values.types.sequences import compare_in_order

# The only words from a student's process that numpy or pandas is ever given.
DTYPE = re.compile(
    r"bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128)|str|bytes|object"
    r"|(datetime|timedelta)64\[(D|s|ms|us|ns)\]"
)
_ROUNDING = {"float16": 1e-3, "float32": 1e-6, "complex64": 1e-6}
_MOST_AXES = 32


class Array:
    def __init__(self, dtype: str, shape: tuple[int, ...], items: list[Any]) -> None:
        self.dtype = dtype
        self.shape = shape
        self.items = items  # row after row

    def nested(self) -> list[Any]:
        rows = self.items
        for axis in range(len(self.shape) - 1, 0, -1):
            width = self.shape[axis]
            count = math.prod(self.shape[:axis])
            rows = [rows[row * width : (row + 1) * width] for row in range(count)]
        return rows

    def cell(self, index: int) -> str:
        places = []
        for length in reversed(self.shape):
            index, place = divmod(index, length)
            places.append(str(place))
        return f"[{', '.join(reversed(places))}]"


class Arrays(ValueType):
    tags = ("array",)
    kinds = (Array,)
    sources = ("numpy.ndarray", "numpy.generic")

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        if type(value) is Array:
            return "array", [value.dtype, value.shape, *value.items]
        if _extent(value.shape) > MAX_SIZE:
            raise Oversized
        if not value.shape:
            return "", _items(value)[0]
        dtype = {"U": "str", "S": "bytes"}.get(value.dtype.kind, value.dtype.name)
        return "array", [dtype if DTYPE.fullmatch(dtype) else "object", value.shape, *_items(value)]

    def read(self, tag: str, content: Any) -> Array:
        dtype, shape, *items = checked(content, str, tuple)
        if not DTYPE.fullmatch(dtype) or not 0 < len(shape) <= _MOST_AXES:
            raise ValueError("not a value: no such array")
        if any(type(length) is not int or not 0 <= length <= MAX_SIZE for length in shape):
            raise ValueError("not a value: no such shape")
        if math.prod(shape) != len(items) or _extent(shape) > MAX_SIZE:
            raise ValueError("not a value: its items do not fill its shape")
        return Array(dtype, shape, items)

    def revive(self, value: Array, classes: Classes) -> Any:
        import numpy

        if value.dtype != "object" and not any(type(item) is list for item in value.items):
            try:
                return numpy.array(value.items, value.dtype).reshape(value.shape)
            except (TypeError, ValueError, OverflowError):
                pass  # a masked or spoilt item that does not fit the type
        cells = numpy.empty(len(value.items), object)
        for index, item in enumerate(value.items):
            cells[index] = item
        return cells.reshape(value.shape)

    def parts(self, value: Array) -> Iterable[Any]:
        return value.items

    def compare(self, expected: Array, actual: Array, options: Options) -> Comparison:
        if expected.shape != actual.shape:
            problem = f"has the shape {actual.shape}, but should have {expected.shape}"
            return Difference(expected, actual, problem)
        options = with_rounding(options, [expected.dtype])
        if options.order == "fixed":
            return (
                yield from compare_in_order(expected.items, actual.items, options, expected.cell)
            )
        return (yield Pair(expected.nested(), actual.nested(), options))

    def outline(self, value: Array, options: Options) -> MatchOutline:
        return MatchOutline(value.shape)

    def form(self, value: Array) -> object:
        return value.shape

    def name(self, value: Array) -> str:
        return "ndarray"

    def show(self, value: Array, printer: Printer) -> str:
        usual = value.items and value.dtype in ("int64", "float64", "complex128", "bool", "str")
        dtype = "" if usual else f", dtype={value.dtype!r}"
        return f"np.array({printer.show(value.nested())}{dtype})"

    def import_line(self, value: Any) -> str | None:
        return "import numpy as np"

    def view(self, value: Array) -> View:
        def rebuild(rows: list[Any]) -> Array:
            shape = [len(rows)]
            for usual in value.shape[1:]:
                lengths = set(map(len, rows)) or {usual}
                if len(lengths) > 1:
                    raise ValueError("its rows differ in length")
                shape += lengths
                rows = [item for row in rows for item in row]
            if value.dtype.startswith("uint") and min(rows, default=0) < 0:
                raise ValueError("it holds no negative number")
            return Array(value.dtype, tuple(shape), rows)

        return View(value.nested(), rebuild)


def with_rounding(options: Options, dtypes: Iterable[str]) -> Options:
    """Narrow floats keep fewer digits than Python's."""
    shares = [_ROUNDING.get(dtype, 0.0) for dtype in dtypes]
    return options._replace(relative=max([options.relative, *shares]))


def _extent(shape: tuple[int, ...]) -> int:
    """An array with no items may still have any number of empty rows."""
    return math.prod(length or 1 for length in shape)


def _items(array: Any) -> list[Any]:
    numpy = sys.modules["numpy"]
    flat = array.ravel() if hasattr(array, "mask") else numpy.asarray(array).ravel()
    kind = flat.dtype.kind
    if kind in "mM" and flat.dtype.name.endswith("[ns]"):  # which would come out as ints
        flat = flat.astype(flat.dtype.name.replace("[ns]", "[us]"))
    elif kind in "fc":  # a long double would come out as itself
        flat = flat.astype(float if kind == "f" else complex, copy=False)
    items: list[Any] = flat.tolist()
    return items
