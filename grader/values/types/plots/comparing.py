"""Whether two plots show the same, however each was drawn."""

import math
from collections.abc import Callable, Generator, Sequence
from typing import Any

from grader.values.protocol import AnyOrder, Difference, Options
from grader.values.types.plots import wording
from grader.values.types.plots.marks import ROUNDING, ChartFault, MarkComparer
from grader.values.types.plots.model import BARS, Chart, ChartMark, Plot, Series, number_text, plain
from grader.values.types.plots.redrawing import redrawn_pairs
from grader.values.types.sequences import counted

Search = Generator[AnyOrder, Difference | None, ChartFault | None]

_LABEL_NOUNS = {"title": "title", "x": "x-axis label", "y": "y-axis label"}
_GUIDES = ("horizontal line", "vertical line")
# How much of a chart is right, by its fault. With any other fault, all of its data is.
_PROGRESS = {"kind": 0, "series": 1, "count": 2, "bins": 2, "places": 2, "names": 2, "values": 3}


def plot_fault(expected: Plot, actual: Plot, options: Options) -> Search:
    if len(expected.charts) != len(actual.charts):
        if not actual.charts:
            return ChartFault("empty", f"is empty, but should be {wording.summary(expected)}")
        found = counted(len(actual.charts), "chart")
        return ChartFault("charts", f"has {found}, but should have {len(expected.charts)}")
    spare = list(actual.charts)
    for number, chart in enumerate(expected.charts, 1):
        faults = []
        for index, other in enumerate(spare if options.order != "fixed" else spare[:1]):
            if len(spare) == number == 1 and plain(actual.title) == plain(chart.title):
                other = other._replace(title=chart.title)  # pandas adds a title of its own
            fault = yield from _chart_fault(chart, other, options)
            if fault is None:
                del spare[index]
                break
            faults.append(fault)
        else:
            which = f" (chart {number} of {len(expected.charts)})" * (len(expected.charts) > 1)
            return ChartFault(faults[0].about, faults[0].problem + which)
    if "title" in options.labels and len(expected.charts) > 1:
        return _text_fault("title", "overall title", expected.title, actual.title)
    return None


def _chart_fault(expected: Chart, actual: Chart, options: Options) -> Search:
    """The charts may match as they were drawn, or once redrawn. Gives the nearest miss."""
    faults = []
    for wanted, given in redrawn_pairs(expected, actual):
        fault = yield from _fault_as_drawn(wanted, given, options)
        if fault is None:
            return None
        faults.append(fault)
    return max(faults, key=lambda fault: _PROGRESS.get(fault.about, math.inf))


def _fault_as_drawn(expected: Chart, actual: Chart, options: Options) -> Search:
    wanted, given = _simplified(expected), _simplified(actual)
    wanted, given = _with_guides(wanted, given), _with_guides(given, wanted)
    for kind in _GUIDES:  # one that nobody asked for, such as a line at zero, is an annotation
        if kind not in wanted:
            given.pop(kind, None)
    if wanted.keys() != given.keys():
        found, due = wording.kinds_text(actual), wording.kinds_text(expected)
        return ChartFault("kind", f"is {found}, but should be {due}")
    comparer = MarkComparer(expected, actual, options)
    by_name = "legend" in options.labels
    for kind, series in wanted.items():
        if kind == "scatter":
            fault = yield from _scatter_fault(series, given[kind], options, expected.dated)
        else:
            fault = _series_fault(series, given[kind], comparer, by_name)
        if fault and fault.about == "legend":  # its data is right, so its kind is no clue
            return fault
        if fault:
            return _other_kind(expected, actual) or fault
    if expected.stacked != actual.stacked and len(wanted.get("bar", wanted.get("barh", ()))) > 1:
        return ChartFault("stacking", f"should {'' if expected.stacked else 'not '}stack its bars")
    for axis in expected.logarithmic:
        if axis not in actual.logarithmic:
            return ChartFault("scale", f"should have a logarithmic {axis} axis")
    return _label_fault(expected, actual, options.labels)


def _other_kind(expected: Chart, actual: Chart) -> ChartFault | None:
    """Bars and a histogram may show the same. Where they do not, the kind is the better clue."""
    found, due = wording.kinds_text(actual), wording.kinds_text(expected)
    if {found, due} == {"a bar chart", "a histogram"}:
        return ChartFault("kind", f"is {found}, but should be {due}")
    return None


def _simplified(chart: Chart) -> dict[str, list[Series]]:
    """Its series by kind, without what depends only on how many calls drew them."""
    by_kind: dict[str, list[Series]] = {}
    on_lines = {point for s in chart.series if s.kind == "line" for point in _points(s)}
    dots = [point for s in chart.series if s.kind == "scatter" for point in _points(s)]
    are_markers = on_lines.issuperset(dots)
    for series in chart.series:
        if series.kind == "scatter" and are_markers:
            continue
        kind = {"histogram": "bar", "horizontal bar": "barh"}.get(series.kind, series.kind)
        by_kind.setdefault(kind, []).append(series)
    return by_kind | {
        kind: _joined_bars(group) for kind, group in by_kind.items() if group[0].kind in BARS
    }


def _joined_bars(group: list[Series]) -> list[Series]:
    """Bars that never share a place are one series, though each had a call or a colour."""
    marks = [mark for series in group for mark in series.marks() if mark.values[0]]
    if len(group) == 1 or len({mark.position for mark in marks}) < len(marks):
        return group
    return [group[0].with_marks(marks)._replace(name="")]


def _with_guides(
    own: dict[str, list[Series]], other: dict[str, list[Series]]
) -> dict[str, list[Series]]:
    """A level or upright line stands for one right across the chart, if the other has those."""
    result = {kind: list(group) for kind, group in own.items()}
    for kind in _GUIDES:
        for line in list(result.get("line", ())):
            levels = set(line.values if kind == "horizontal line" else line.positions)
            if len(levels) == 1 and len(result.get(kind, ())) < len(other.get(kind, ())):
                result["line"].remove(line)
                result.setdefault(kind, []).append(Series(kind, line.name, (0.0,), (*levels,)))
    return {kind: group for kind, group in result.items() if group}


def _series_fault(
    wanted: list[Series], given: list[Series], comparer: MarkComparer, by_name: bool
) -> ChartFault | None:
    if len(wanted) != len(given):
        noun = "line" if wanted[0].kind.endswith("line") else "set"
        found = counted(len(given), noun) + " of bars" * (wanted[0].kind in BARS)
        return ChartFault("series", f"has {found}, but should have {len(wanted)}")
    left_over = _unpaired(wanted, given, lambda want, got: not comparer.fault(want, got))
    if left_over:
        lacking, spare = left_over
        return comparer.fault(lacking, min(spare, key=lambda got: _distance(lacking, got)))
    names = {plain(series.name) for series in wanted}
    if by_name and names == {plain(series.name) for series in given}:

        def fits(want: Series, got: Series) -> bool:
            return plain(want.name) == plain(got.name) and not comparer.fault(want, got)

        if left_over := _unpaired(wanted, given, fits):
            return _misnamed(left_over[0])
    return None


def _misnamed(series: Series) -> ChartFault:
    return ChartFault("legend", f"gives the name {wording.quoted(series.name)} to the wrong data")


def _distance(wanted: Series, given: Series) -> tuple[bool, float]:
    """Of the series that are left over, the nearest is the one that was meant."""
    gaps = [abs(want - got) for want, got in zip(wanted.values, given.values, strict=False)]
    return plain(wanted.name) != plain(given.name), sum(gaps)


def _unpaired(
    wanted: list[Series], given: list[Series], fits: Callable[[Series, Series], bool]
) -> tuple[Series, list[Series]] | None:
    """A wanted series that can have no partner, and the given ones that are still free."""
    partners: dict[int, Series] = {}

    def place(series: Series, tried: set[int]) -> bool:
        for index in sorted(range(len(given)), key=partners.__contains__):
            if index not in tried and fits(series, given[index]):
                tried.add(index)
                if index not in partners or place(partners[index], tried):
                    partners[index] = series
                    return True
        return False

    lacking = [series for series in wanted if not place(series, set())]
    spare = [series for index, series in enumerate(given) if index not in partners]
    return (lacking[0], spare) if lacking else None


def _scatter_fault(
    wanted: list[Series], given: list[Series], options: Options, dated: bool
) -> Search:
    """One call with a colour for each point shows the same as a call for each colour."""
    exact = Options(tolerance=options.tolerance, relative=1e-9 if dated else ROUNDING)
    by_place = all(series.names and all(series.names) for series in wanted)
    points, others = _cloud(wanted, by_place), _cloud(given, by_place)
    if len(points) != len(others):
        found = wording.count_of_marks(len(others), "scatter")
        return ChartFault("count", f"has {found}, but should have {len(points):,}")
    if difference := (yield AnyOrder(points, others, exact)):
        if not (yield AnyOrder(points, [point[::-1] for point in others], exact)):
            return ChartFault("swapped", "has x and y the wrong way round")
        found, due = _point_text(difference.actual, dated), _point_text(difference.expected, dated)
        return ChartFault("values", f"has a point at {found}, and none at {due}")
    named = {plain(series.name): series for series in given}
    if "legend" in options.labels and len(wanted) == len(given) == len(named):
        for series in wanted:
            own, other = _cloud([series], by_place), named.get(plain(series.name))
            theirs = _cloud([other], by_place) if other else own
            if len(own) != len(theirs) or (yield AnyOrder(own, theirs, exact)):
                return _misnamed(series)
    return None


def _cloud(group: list[Series], by_place: bool) -> list[tuple[Any, ...]]:
    marks: list[ChartMark] = [mark for series in group for mark in series.marks()]
    return [(mark.place if by_place else mark.position, *mark.values) for mark in marks]


def _points(series: Series) -> list[tuple[float, float]]:
    return list(zip(series.positions, series.values, strict=True))


def _point_text(point: tuple[Any, float], dated: bool) -> str:
    x, y = point
    across = wording.quoted(x) if isinstance(x, str) else number_text(x, dated=dated, digits=8)
    return f"({across}, {number_text(y, digits=8)})"


def _label_fault(expected: Chart, actual: Chart, labels: Sequence[str]) -> ChartFault | None:
    for label, noun in _LABEL_NOUNS.items():
        fault = _text_fault(label, noun, getattr(expected, label), getattr(actual, label))
        if fault and label in labels:
            return fault
    if "legend" not in labels or not expected.legend:
        return None
    if set(map(plain, expected.legend)) == set(map(plain, actual.legend)):
        return None
    due = ", ".join(map(wording.quoted, expected.legend[:8]))
    if not actual.legend:
        return ChartFault("legend", f"has no legend, but should have one with {due}")
    found = ", ".join(map(wording.quoted, actual.legend[:8]))
    return ChartFault("legend", f"has a legend with {found}, but should have one with {due}")


def _text_fault(label: str, noun: str, expected: str, actual: str) -> ChartFault | None:
    if not expected or plain(expected) == plain(actual):
        return None
    due = wording.quoted(expected)
    if not actual:
        return ChartFault(label, f"has no {noun}, but should have {due}")
    return ChartFault(label, f"has the {noun} {wording.quoted(actual)}, but should have {due}")
