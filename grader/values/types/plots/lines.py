"""Reads lines, points, boxes and heat maps from a real Axes."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from grader.values.protocol import MAX_SIZE, Oversized, is_a, loaded
from grader.values.types.plots.bars import Bars, name_of
from grader.values.types.plots.model import STEPS, Series, days_of
from grader.values.types.plots.ticks import Ticks

Point = tuple[float, float]

_NO_STYLE = ("None", "none", " ", "")


class Stroke(NamedTuple):
    """Some points that were drawn together."""

    kind: str
    name: str
    points: list[Point]
    days: float = 0.0  # in the period that each stands for
    style: str = ""
    gaps: tuple[int, ...] = ()

    def turned(self) -> "Stroke":
        return self._replace(points=[(y, x) for x, y in self.points])


def line_series(axes: Any, bars: list[Bars]) -> list[Series]:
    error_bars = _error_bars(axes)
    lines = [line for line in axes.lines if line not in error_bars and line.get_visible()]
    boxes, strokes = _split_boxes([_stroke(line, axes) for line in lines], axes)
    strokes = [stroke for stroke in strokes if not _is_error_bar(stroke, bars)]
    for collection in axes.collections:
        if collection not in error_bars:
            strokes += _collected(collection)
    strokes = [stroke for stroke in strokes if stroke.points]
    is_timedelta = "Timedelta" in type(axes.xaxis.get_major_formatter()).__name__
    if getattr(axes, "freq", None) and not (bars or is_timedelta):
        strokes = [_dated(stroke, axes.freq) for stroke in strokes]
    ticks = Ticks(axes.xaxis)
    return [*boxes, *(_series(stroke, ticks) for stroke in strokes)]


def heat_maps(axes: Any) -> Iterator[Series]:
    meshes = [c for c in axes.collections if is_a(type(c), "matplotlib.collections.QuadMesh")]
    for artist in (*axes.images, *meshes):
        cells = artist.get_array()
        if cells is None or cells.ndim != 2 or cells.size > MAX_SIZE // 4:
            continue
        columns, values = [], []
        for row, numbers in enumerate(cells.tolist()):
            for column, number in enumerate(numbers):
                if number is not None and math.isfinite(number):
                    columns.append(float(column))
                    values += [float(row), float(number)]
        if columns:
            yield Series("heat map", "", tuple(columns), tuple(values))


def _series(stroke: Stroke, ticks: Ticks) -> Series:
    xs, ys = zip(*stroke.points, strict=True)
    if stroke.kind in ("horizontal line", "vertical line"):
        level = ys[0] if stroke.kind == "horizontal line" else xs[0]
        return Series(stroke.kind, stroke.name, (0.0,), (level,))
    names = ticks.names_at(xs)
    return Series(stroke.kind, stroke.name, xs, ys, names, stroke.days, stroke.style, stroke.gaps)


def _stroke(line: Any, axes: Any) -> Stroke:
    kind = "scatter" if line.get_linestyle() in _NO_STYLE or not line.get_linewidth() else "line"
    if line.get_transform() is axes.get_yaxis_transform("grid"):
        kind = "horizontal line"
    elif line.get_transform() is axes.get_xaxis_transform("grid"):
        kind = "vertical line"
    rows = _rows(line.get_xydata())
    points = _finite(rows)
    if kind != "line":
        return Stroke(kind, name_of(line), points)
    gaps = _gaps(rows) if len(points) < len(rows) else ()
    return Stroke(kind, name_of(line), points, style=_style(line, len(points)), gaps=gaps)


def _style(line: Any, count: int) -> str:
    if count == 1:
        return "" if str(line.get_marker()) in _NO_STYLE else "dot"
    style = "steps-pre" if line.get_drawstyle() == "steps" else str(line.get_drawstyle())
    return style if style in STEPS else ""


def _gaps(rows: list[list[Any]]) -> tuple[int, ...]:
    drawn, gaps = 0, set()
    for row in rows:
        if _finite([row]):
            drawn += 1
        else:
            gaps.add(drawn)
    return tuple(sorted(gaps - {0, drawn}))


def _dated(stroke: Stroke, frequency: object) -> Stroke:
    """pandas numbers the periods of a regular time series in units of its own."""
    period = loaded("pandas.Period")
    periods = [period(ordinal=round(x), freq=frequency) for x, _ in stroke.points]
    starts = [days_of(each.start_time) for each in periods]
    days = max(days_of(each.end_time) - days_of(each.start_time) for each in periods[:12])
    points = [(start, y) for start, (_, y) in zip(starts, stroke.points, strict=True)]
    return stroke._replace(points=points, days=days)


def _collected(collection: Any) -> list[Stroke]:
    name = name_of(collection)
    if is_a(type(collection), "matplotlib.collections.PathCollection"):
        return [Stroke("scatter", name, _finite(_rows(collection.get_offsets())))]
    if is_a(type(collection), "matplotlib.collections.LineCollection"):
        return [Stroke("line", name, _finite(_rows(part))) for part in collection.get_segments()]
    return []


def _rows(array: Any) -> list[list[Any]]:
    if array.size > MAX_SIZE:
        raise Oversized
    rows: list[list[Any]] = array.tolist()
    return rows


def _finite(rows: Iterable[Any]) -> list[Point]:
    """A missing value is not drawn. A masked one is None."""
    known = [(x, y) for x, y in rows if x is not None and y is not None]
    return [(float(x), float(y)) for x, y in known if math.isfinite(x) and math.isfinite(y)]


def _error_bars(axes: Any) -> set[Any]:
    found: set[Any] = set()
    for container in axes.containers:
        if is_a(type(container), "matplotlib.container.ErrorbarContainer"):
            _, caps, bars = container.lines
            found.update(caps, bars)
    return found


def _is_error_bar(stroke: Stroke, groups: list[Bars]) -> bool:
    """seaborn draws them as plain lines, each within the width of its bar."""
    if stroke.kind != "line" or stroke.name or len(stroke.points) not in (2, 6):
        return False
    for bars in groups:
        across = [y if bars.horizontal else x for x, y in stroke.points]
        middle = (min(across) + max(across)) / 2
        is_upright = len(across) == 6 or across[0] == across[1]
        if is_upright and any(_is_close(middle, centre) for centre in bars.centres):
            return True
    return False


def _split_boxes(strokes: list[Stroke], axes: Any) -> tuple[list[Series], list[Stroke]]:
    """A box is drawn as its outline, two whiskers, their caps, its median and its outliers."""
    filled = [p for p in axes.patches if is_a(type(p), "matplotlib.patches.PathPatch")]
    outlines = [Stroke("line", "", _finite(_rows(patch.get_path().vertices))) for patch in filled]
    for axis in (axes.xaxis, axes.yaxis):
        upright = strokes if axis is axes.xaxis else [stroke.turned() for stroke in strokes]
        shapes = outlines if axis is axes.xaxis else [shape.turned() for shape in outlines]
        centres, values = [], []
        used: set[int] = set()
        for index in range(len(upright) - 2):
            box = None if index in used else _box_at(upright, index, shapes)
            if box:
                centres.append(upright[index].points[0][0])
                values += box[0]
                used.update(box[1])
        if centres:
            positions, names = Ticks(axis).beside(centres)
            boxes = Series("box", "", positions or tuple(centres), tuple(values), names)
            return [boxes], [stroke for index, stroke in enumerate(strokes) if index not in used]
    return [], strokes


def _box_at(
    strokes: list[Stroke], index: int, filled: list[Stroke]
) -> tuple[list[float], range] | None:
    """The five numbers of the box whose lower whisker this is, and which strokes draw it."""
    lower, upper = strokes[index].points, strokes[index + 1].points
    if len(lower) != 2 or len(upper) != 2 or len({x for x, _ in lower + upper}) != 1:
        return None
    (centre, first), (_, low), (_, third), (_, high) = lower + upper
    is_outlined = index > 0 and _is_outline(strokes[index - 1], centre, first, third)
    if not (is_outlined or any(_is_outline(shape, centre, first, third) for shape in filled)):
        return None
    levels, end = [], index + 2
    for stroke in strokes[end:]:
        if stroke.kind == "line" and _is_crossbar(stroke.points, centre):
            levels.append(stroke.points[0][1])
        elif stroke.kind != "scatter" or not all(_is_close(x, centre) for x, _ in stroke.points):
            break
        end += 1
    if not levels:
        return None
    median = levels[2] if len(levels) > 2 else levels[0]  # after the caps, if it has any
    return [low, first, median, third, high], range(index - is_outlined, end)


def _is_outline(stroke: Stroke, centre: float, bottom: float, top: float) -> bool:
    if not 5 <= len(stroke.points) <= 12:
        return False
    (left, first), (right, _) = stroke.points[:2]
    return _is_close((left + right) / 2, centre) and first == bottom <= top


def _is_crossbar(points: list[Point], centre: float) -> bool:
    if len(points) != 2:
        return False
    (left, level), (right, end) = points
    return level == end and left != right and _is_close((left + right) / 2, centre)


def _is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-9)
