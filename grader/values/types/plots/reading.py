"""Reads real figures. It runs in the student's process, and never imports matplotlib itself."""

from collections.abc import Iterable
from typing import Any

from grader.values.protocol import is_a
from grader.values.types.plots.bars import (
    Bars,
    bar_series,
    bars_of,
    pie_series,
    shaded_bars_of,
    shadings_of,
)
from grader.values.types.plots.legends import legend_texts, named_by_legend
from grader.values.types.plots.lines import heat_maps, line_series
from grader.values.types.plots.model import Chart, Plot, Series

FIGURE, AXES = "matplotlib.figure.Figure", "matplotlib.axes.Axes"

_DATE_CONVERTERS = ("matplotlib.dates", "pandas.plotting")


def read_plot(drawing: Any) -> Plot:
    """Of a Figure or an Axes."""
    figure = drawing if is_a(type(drawing), FIGURE) else drawing.figure
    piles: dict[tuple[float, ...], list[Any]] = {}
    for axes in figure.axes:
        if not hasattr(axes, "_colorbar"):
            piles.setdefault(_reading_order(axes), []).append(axes)
    chosen = [piles[key] for key in sorted(piles) if drawing is figure or drawing in piles[key]]
    charts = [chart for chart in map(_chart, chosen) if chart.series]
    title = _heading(figure, "_suptitle")
    if len(charts) == 1:
        return Plot((charts[0]._replace(title=charts[0].title or title),), title)
    return Plot(tuple(charts), title)


def _reading_order(axes: Any) -> tuple[float, ...]:
    """Twins have the same."""
    cell = axes.get_subplotspec() if hasattr(axes, "get_subplotspec") else None
    if cell is None:
        box = axes.get_position(original=True)
        return 1 - box.y1, box.x0
    cell = cell.get_topmost_subplotspec()  # a colour bar divides its chart's cell
    rows, columns = cell.get_gridspec().get_geometry()
    return cell.rowspan.start / rows, cell.colspan.start / columns


def _chart(twins: list[Any]) -> Chart:
    first, figure = twins[0], twins[0].figure
    legends = [axes.get_legend() for axes in twins if axes.get_legend()] or figure.legends
    legend = legend_texts(legends)
    series: list[Series] = []
    shaded: list[Series] = []  # named apart, since seaborn may draw a curve over each
    stacked = False
    is_flat = first.name != "3d"
    for axes in twins if is_flat else ():
        bars, shaded_bars = bars_of(axes), shaded_bars_of(axes)
        stacked |= _are_stacked(bars) or _are_stacked(shaded_bars)
        series += [*bar_series(bars, axes), *pie_series(axes, legend), *heat_maps(axes)]
        series += line_series(axes, bars)
        shaded += bar_series(shaded_bars, axes)
    if not (series or shaded) and (not is_flat or any(map(_shows_something, twins))):
        series.append(Series("other", "", (), ()))
    sides = ("left", "center", "right")
    return Chart(
        (*named_by_legend(series, first, legends), *named_by_legend(shaded, first, legends)),
        title=_joined(axes.get_title(side) for axes in twins for side in sides),
        x=_joined(axes.get_xlabel() for axes in twins) or _heading(figure, "_supxlabel"),
        y=_joined(axes.get_ylabel() for axes in twins) or _heading(figure, "_supylabel"),
        legend=legend,
        logarithmic="x" * (first.get_xscale() == "log") + "y" * (first.get_yscale() == "log"),
        dated=type(_converter(first.xaxis)).__module__.startswith(_DATE_CONVERTERS),
        stacked=stacked,
        downward=bool(first.yaxis_inverted()),
    )


def _are_stacked(groups: list[Bars]) -> bool:
    return len(groups) > 1 and any(group.raised for group in groups)


def _shows_something(axes: Any) -> bool:
    has_lines = any(len(line.get_xydata()) for line in axes.lines)
    return bool(has_lines or shadings_of(axes) or axes.images or axes.patches)


def _converter(axis: Any) -> object:
    return axis.get_converter() if hasattr(axis, "get_converter") else axis.converter


def _heading(figure: Any, attribute: str) -> str:
    text = getattr(figure, attribute, None)  # older versions have no getter
    return str(text.get_text()) if text else ""


def _joined(texts: Iterable[str]) -> str:
    return " / ".join(sorted({text for text in texts if text}))
