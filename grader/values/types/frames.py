"""pandas' frames, series and indexes. Labels and cells count; dtypes and the axes' names do not."""

import math
import re
from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import Any

from grader.values.protocol import (
    MAX_SIZE,
    AnyOrder,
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
    is_a,
)
from grader.values.types.arrays import DTYPE, with_rounding
from grader.values.types.mappings import key_text
from grader.values.types.sequences import compare_in_order, counted

_KINDS = ("DataFrame", "Series", "Index")
_OWN_DTYPE = re.compile(r"category|string|boolean|U?Int(8|16|32|64)|Float(32|64)")


class FrameTable:
    """A series has one column, named as it is. An index has none."""

    def __init__(self, kind: str, content: list[Any]) -> None:
        checked(content, bool, tuple, tuple, tuple, tuple)
        self.kind = kind
        self.content = content
        self.numbered: bool = content[0]  # its labels only count its rows
        self.index_names, self.labels, self.names, self.dtypes = content[1:5]
        self.columns: list[tuple[Any, ...]] = content[5:]

    def rows(self, labelled: bool) -> list[tuple[Any, ...]]:
        return list(zip(*[self.labels] * labelled, *self.columns, strict=True))

    def with_rows(self, rows: list[tuple[Any, ...]]) -> "FrameTable":
        labelled = not self.numbered
        width = labelled + len(self.columns)
        if any(len(row) != width for row in rows):
            raise ValueError("its rows differ in length")
        columns = list(zip(*rows, strict=True)) or [()] * width
        labels = columns.pop(0) if labelled else tuple(range(len(rows)))
        heading = [self.numbered, self.index_names, labels, self.names, self.dtypes]
        return FrameTable(self.kind, [*heading, *columns])

    def cell(self, row: int, column: int) -> str:
        label = key_text(self.labels[row])
        if self.kind == "Series":
            return f".loc[{label}]"
        return f".loc[{label}, {key_text(self.names[column])}]"


class Frames(ValueType):
    tags = _KINDS
    kinds = (FrameTable,)
    sources = (*(f"pandas.{kind}" for kind in _KINDS), "pandas._libs.tslibs.nattype.NaTType")

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        if type(value) is FrameTable:
            return value.kind, value.content
        kind = next((kind for kind in _KINDS if is_a(type(value), f"pandas.{kind}")), None)
        if kind is None:
            return "", math.nan
        if max(value.size, len(value)) > MAX_SIZE:
            raise Oversized
        index = value if kind == "Index" else value.index
        named = list(value.items()) if kind == "DataFrame" else [(value.name, value)]
        if kind == "Index":
            named = []
        numbered = kind != "Index" and _is_numbered(index)
        names = tuple(name for name, _ in named)
        dtypes = tuple(str(column.dtype) for _, column in named)
        columns = [_cells(column) for _, column in named]
        return kind, [numbered, tuple(index.names), _cells(index), names, dtypes, *columns]

    def read(self, tag: str, content: Any) -> FrameTable:
        table = FrameTable(tag, content)
        width = {"Series": 1, "Index": 0}.get(tag, len(table.names))
        if {len(table.names), len(table.dtypes), len(table.columns)} != {width}:
            raise ValueError("not a value: its columns do not fit their names")
        for dtype, column in zip(table.dtypes, table.columns, strict=True):
            if len(checked([dtype, column], str, tuple)[1]) != len(table.labels):
                raise ValueError("not a value: its columns differ in length")
        return table

    def revive(self, value: FrameTable, classes: Classes) -> Any:
        import pandas  # type: ignore[import-untyped, unused-ignore]

        index = pandas.RangeIndex(len(value.labels))
        if not value.numbered:
            index = pandas.Index(list(value.labels), tupleize_cols=len(value.index_names) > 1)
        if index.nlevels == len(value.index_names):
            index.names = value.index_names
        if value.kind == "Index":
            return index
        columns = list(map(_series, value.columns, value.dtypes))
        if value.kind == "Series":
            series = columns[0].set_axis(index)
            series.name = value.names[0]
            return series
        frame = pandas.DataFrame(dict(enumerate(columns)), pandas.RangeIndex(len(index)))
        return frame.set_axis(index).set_axis(pandas.Index(list(value.names)), axis=1)

    def parts(self, value: FrameTable) -> Iterable[Any]:
        return chain(value.labels, value.names, *value.columns)

    def compare(self, expected: FrameTable, actual: FrameTable, options: Options) -> Comparison:
        if expected.kind != actual.kind:
            return Difference(expected, actual)
        if expected.kind == "Index":
            return (yield Pair(expected.labels, actual.labels, options))
        options = with_rounding(options, expected.dtypes)
        in_order = options._replace(order="fixed")
        if options.order == "any-nested":
            expected, actual = _columns_sorted(expected), _columns_sorted(actual)
        if expected.kind == "DataFrame" and (yield Pair(expected.names, actual.names, in_order)):
            return Difference(list(expected.names), list(actual.names)).within(".columns")
        if len(expected.labels) != len(actual.labels):
            rows = counted(len(actual.labels), "row")
            problem = f"has {rows}, but should have {len(expected.labels):,}"
            return Difference(expected, actual, problem)
        if options.order != "fixed":
            labelled = not expected.numbered
            return (yield AnyOrder(expected.rows(labelled), actual.rows(labelled), in_order, "row"))
        found = yield from compare_in_order(expected.labels, actual.labels, options)
        if found:
            return found.within(".index")
        return (yield from _compare_cells(expected, actual, options))

    def outline(self, value: FrameTable, options: Options) -> MatchOutline:
        return MatchOutline((value.kind, len(value.labels)))

    def form(self, value: FrameTable) -> object:
        return tuple(map(key_text, value.names)), tuple(map(key_text, value.labels))

    def name(self, value: FrameTable) -> str:
        return value.kind

    def show(self, value: FrameTable, printer: Printer) -> str:
        if value.kind == "Index":
            return f"pd.Index({printer.show(list(value.labels))})"
        columns = printer.each(list(column) for column in value.columns)
        if value.kind == "Series":
            cells = "".join(columns)
        else:
            named = zip(map(printer.show, value.names), columns, strict=False)
            cells = f"{{{', '.join(f'{name}: {column}' for name, column in named)}}}"
        index = "" if value.numbered else f", index={printer.show(list(value.labels))}"
        return f"pd.{value.kind}({cells}{index})"

    def import_line(self, value: Any) -> str | None:
        return "import pandas as pd"

    def view(self, value: FrameTable) -> View:
        return View(value.rows(labelled=not value.numbered), value.with_rows)


def _compare_cells(expected: FrameTable, actual: FrameTable, options: Options) -> Comparison:
    for column, pair in enumerate(zip(expected.columns, actual.columns, strict=True)):
        found = yield from compare_in_order(*pair, options, partial(expected.cell, column=column))
        if found:
            return found
    return None


def _columns_sorted(table: FrameTable) -> FrameTable:
    order = sorted(range(len(table.names)), key=lambda at: key_text(table.names[at]))
    names = tuple(table.names[at] for at in order)
    dtypes = tuple(table.dtypes[at] for at in order)
    columns = [table.columns[at] for at in order]
    return FrameTable(table.kind, [*table.content[:3], names, dtypes, *columns])


def _is_numbered(index: Any) -> bool:
    is_range = is_a(type(index), "pandas.RangeIndex")
    return is_range and index.name is None and (index.start, index.step) == (0, 1)


def _cells(column: Any) -> tuple[Any, ...]:
    """Every kind of missing value becomes NaN."""
    cells = column.tolist()
    if is_a(type(column), "pandas.MultiIndex"):
        return tuple(cells)
    missing = column.isna().tolist()
    return tuple(math.nan if gap else cell for cell, gap in zip(cells, missing, strict=True))


def _series(cells: tuple[Any, ...], dtype: str) -> Any:
    import pandas

    known = DTYPE.fullmatch(dtype) or _OWN_DTYPE.fullmatch(dtype)
    try:
        return pandas.Series(list(cells), dtype=dtype if known else None)
    except (TypeError, ValueError, OverflowError):
        return pandas.Series(list(cells), dtype=object)
