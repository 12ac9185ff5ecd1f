"""The expected plot beside the student's."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from grader.findings import Failure
from grader.reports.view.chart_drawing import ChartDrawing, sketch
from grader.values.codec import decode
from grader.values.types.plots.model import BARS, Chart, ChartMark, Plot, Series, number_text
from grader.values.types.plots.wording import kinds_text

_MARKS_IN_WORDS = 6


class PlotView(NamedTuple):
    sketches: tuple[ChartDrawing, ...]
    words: str  # for where there can be no picture


@dataclass(frozen=True)
class PlotsEvidence:
    template: ClassVar[str] = "plots.html"

    expected: PlotView | None
    actual: PlotView


def plots_evidence(failure: Failure) -> PlotsEvidence:
    expected = _view(decode(failure.expected_plot)) if failure.expected_plot else None
    return PlotsEvidence(expected, _view(decode(failure.actual_plot)))


def _view(plot: Plot) -> PlotView:
    words = "\n".join(line for chart in plot.charts for line in _in_words(chart))
    return PlotView(tuple(map(sketch, plot.charts)), words or "nothing")


def _in_words(chart: Chart) -> list[str]:
    labels = {"title": chart.title, "x": chart.x, "y": chart.y}
    heading = [kinds_text(chart), *(f"{key} {text!r}" for key, text in labels.items() if text)]
    shown = [series for series in chart.series[:_MARKS_IN_WORDS] if series.positions]
    return [", ".join(heading), *(f"  {_series_in_words(series, chart)}" for series in shown)]


def _series_in_words(series: Series, chart: Chart) -> str:
    marks = [_mark_in_words(mark, series, chart) for mark in series.marks()[:_MARKS_IN_WORDS]]
    if len(series.positions) > _MARKS_IN_WORDS:
        marks.append("...")
    name = f"{series.name}: " if series.name else ""
    return name + ", ".join(marks)


def _mark_in_words(mark: ChartMark, series: Series, chart: Chart) -> str:
    place = mark.name or number_text(mark.position, dated=chart.dated, digits=4)
    values = " ".join(number_text(value, digits=4) for value in mark.values)
    if series.kind == "pie":
        return f"{mark.name} {mark.values[0]:.1%}".strip()
    if series.kind in ("horizontal line", "vertical line"):
        return f"{series.kind} at {values}"
    return f"{place} = {values}" if series.kind in (*BARS, "box") else f"({place}, {values})"
