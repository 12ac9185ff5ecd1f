"""The value type. What no worker needs is imported only once there is a plot."""

import math
from collections.abc import Iterator
from typing import Any

from grader.values.protocol import (
    Comparison,
    Difference,
    MatchOutline,
    Near,
    Options,
    Printer,
    ValueType,
    Writing,
    checked,
)
from grader.values.types.plots.model import NUMBERS_PER_MARK, STYLES, Chart, Plot, Series
from grader.values.types.plots.reading import AXES, FIGURE, read_plot


class Plots(ValueType):
    tags = ("plot",)
    kinds = (Plot,)
    sources = (FIGURE, AXES)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        plot = value if type(value) is Plot else read_plot(value)
        return "plot", [plot.title, *plot.charts]

    def read(self, tag: str, content: Any) -> Plot:
        title, *charts = checked(content, str)
        return Plot(tuple(map(_read_chart, charts)), title)

    def compare(self, expected: Plot, actual: Plot, options: Options) -> Comparison:
        from grader.values.types.plots.comparing import plot_fault

        fault = yield from plot_fault(expected, actual, options)
        return Difference(expected, actual, fault.problem, about=fault.about) if fault else None

    def outline(self, value: Plot, options: Options) -> MatchOutline:
        return MatchOutline(len(value.charts))

    def form(self, value: Plot) -> object:
        return tuple(tuple(series.kind for series in chart.series) for chart in value.charts)

    def name(self, value: Plot) -> str:
        return "plot"

    def show(self, value: Plot, printer: Printer) -> str:
        from grader.values.types.plots.wording import summary

        return f"<{summary(value)}>"

    def import_line(self, value: Any) -> str | None:
        return None

    def spoil(self, value: Plot, near: Near) -> Iterator[Plot]:
        for index, chart in enumerate(value.charts):
            for spoilt in _spoilt(chart):
                yield Plot((*value.charts[:index], spoilt, *value.charts[index + 1 :]), value.title)


def _spoilt(chart: Chart) -> Iterator[Chart]:
    first, *rest = chart.series
    doubled = first._replace(values=tuple(2 * value + 1 for value in first.values))
    yield chart._replace(series=(doubled, *rest))
    if len(first.positions) > 1:
        yield chart._replace(series=(first.with_marks(first.marks()[1:]), *rest))
    if NUMBERS_PER_MARK[first.kind] == 1 and first.positions:
        other = first._replace(kind="scatter" if first.kind == "line" else "line")
        yield chart._replace(series=(other, *rest))
    if rest:
        yield chart._replace(series=tuple(rest))
    yield chart._replace(title="", x="", y="", legend=())


def _read_chart(content: Any) -> Chart:
    chart = Chart(*checked(content, tuple, str, str, str, tuple, str, bool, bool, bool))
    if not chart.series or chart.logarithmic not in ("", "x", "y", "xy"):
        raise ValueError("not a value: it is no chart")
    _require_all(str, chart.legend)
    return chart._replace(series=tuple(map(_read_series, chart.series)))


def _read_series(content: Any) -> Series:
    series = Series(*checked(content, str, str, tuple, tuple, tuple, float))
    numbers = (*series.positions, *series.values, series.width)
    _require_all(float, numbers)
    _require_all(tuple, (series.gaps, series.tick_names))
    _require_all(str, (*series.names, *series.tick_names))
    _require_all(int, series.gaps)
    count = len(series.positions)
    fits = len(series.values) == count * NUMBERS_PER_MARK[series.kind]
    if not (fits and len(series.names) in (0, count) and all(map(math.isfinite, numbers))):
        raise ValueError("not a value: its numbers do not make a series")
    if (series.kind == "other") != (count == 0):
        raise ValueError("not a value: its series is empty")
    has_gaps_within = all(0 < gap < count for gap in series.gaps)
    is_in_order = list(series.gaps) == sorted(set(series.gaps))
    if not (has_gaps_within and is_in_order and len(series.tick_names) in (0, count)):
        raise ValueError("not a value: its gaps or its names do not fit its points")
    if series.style not in STYLES:
        raise ValueError("not a value: its style is unknown")
    return series


def _require_all(kind: type, items: tuple[Any, ...]) -> None:
    if not {kind}.issuperset(map(type, items)):
        raise ValueError("not a value: its fields are of the wrong types")
