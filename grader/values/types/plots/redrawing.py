"""Redraws two charts in one manner, without changing what either shows to a reader."""

from collections.abc import Callable, Iterator

from grader.values.types.plots.alignment import aligned, named_by_ticks
from grader.values.types.plots.model import BARS, STEPS, Chart, Series, plain
from grader.values.types.plots.pieces import joined, split_at_gaps, without_overdrawn
from grader.values.types.plots.steps import (
    as_bins,
    as_corners,
    is_cumulative_share,
    without_end_risers,
    without_idle_corners,
)


def redrawn_pairs(expected: Chart, actual: Chart) -> Iterator[tuple[Chart, Chart]]:
    """The pairs to compare, beginning with the charts as they were drawn."""
    yield expected, actual
    pair = _redrawn(expected, actual)
    if pair != (expected, actual):
        yield pair
    if _has_steps([*expected.series, *actual.series]):
        wanted, given = pair
        # In any other line of the reference, a zero at an end is data.
        yield _without_risers(wanted, is_cumulative_share), _without_risers(given, lambda _: True)


def _redrawn(expected: Chart, actual: Chart) -> tuple[Chart, Chart]:
    wanted, given = list(expected.series), list(actual.series)
    wanted, given = _outlines_as_bins(wanted, given), _outlines_as_bins(given, wanted)
    if any(series.kind == "scatter" for series in (*wanted, *given)):
        wanted, given = _dots_as_scatter(wanted), _dots_as_scatter(given)
    wanted, given = _with_whole_lines(wanted, given)
    if any(series.names or series.tick_names for series in _bars(given)):
        wanted = named_by_ticks(wanted)
    if any(series.names for series in _bars(wanted)):
        given = named_by_ticks(given)
    given = aligned(wanted, given)
    return expected._replace(series=tuple(wanted)), actual._replace(series=tuple(given))


def _without_risers(chart: Chart, is_chosen: Callable[[Series], bool]) -> Chart:
    series = [
        without_end_risers(each) if each.kind == "line" and is_chosen(each) else each
        for each in chart.series
    ]
    return chart._replace(series=tuple(series))


def _has_steps(group: list[Series]) -> bool:
    return any(series.style in STEPS for series in group)


def _bars(group: list[Series]) -> list[Series]:
    return [series for series in group if series.kind in BARS]


def _outlines_as_bins(own: list[Series], other: list[Series]) -> list[Series]:
    """A line of steps is a histogram's outline, if only the other chart has bars."""
    bars = _bars(other)
    if not bars or _bars(own):
        return own
    return [as_bins(series, like=bars[0]) or series for series in own]


def _dots_as_scatter(group: list[Series]) -> list[Series]:
    return [each._replace(kind="scatter") if each.style == "dot" else each for each in group]


def _with_whole_lines(
    wanted: list[Series], given: list[Series]
) -> tuple[list[Series], list[Series]]:
    # Lines that the reference names differently are different data, though they meet.
    by_name = len({plain(series.name) for series in wanted if series.kind == "line"} - {""}) > 1
    due, found = _whole_lines(wanted, by_name), without_overdrawn(_whole_lines(given, by_name))
    if _has_steps([*wanted, *given]):
        due, found = list(map(without_idle_corners, due)), list(map(without_idle_corners, found))
    return [*due, *_all_but_lines(wanted)], [*found, *_all_but_lines(given)]


def _whole_lines(group: list[Series], by_name: bool) -> list[Series]:
    pieces: list[Series] = []
    for series in group:
        if series.kind == "line":
            pieces += map(as_corners, split_at_gaps(series))
    return joined(pieces, by_name=by_name)


def _all_but_lines(group: list[Series]) -> list[Series]:
    return [series for series in group if series.kind != "line"]
