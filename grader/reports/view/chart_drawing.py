"""Lays a chart's data out as shapes for the template. Only numbers and plain text come of it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.values.types.plots.model import BARS, Chart, Series, number_text, plain
from grader.values.types.plots.wording import kinds_text

Point = tuple[float, float]

_LEFT, _RIGHT, _TOP, _BOTTOM = 62.0, 308.0, 28.0, 176.0  # of the axes, in a picture of 320 by 220
_COLOURS = 6
_CHARACTER = 6.0  # about its width
_MOST_NAMES = 12
_HUGE = 1e300  # so that a difference of two numbers cannot overflow


class DrawnShape(NamedTuple):
    style: str  # "line", "dots", "area" or "box"
    colour: int
    path: str
    opacity: float = 1.0


class DrawnText(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str = "middle"


class ChartDrawing(NamedTuple):
    description: str
    title: str
    x: str
    y: str
    grid: str  # a path
    shapes: tuple[DrawnShape, ...]
    texts: tuple[DrawnText, ...]
    legend: tuple[tuple[int | None, str], ...]  # each entry's colour, if known, and its text


class _Figure(NamedTuple):
    """A shape in the units of the data."""

    style: str
    colour: int
    strokes: list[list[Point]]
    opacity: float = 1.0


def sketch(chart: Chart) -> ChartDrawing:
    labels = _short(chart.title, 44), _short(chart.x, 44), _short(chart.y, 28)
    colours = {plain(series.name): index % _COLOURS for index, series in enumerate(chart.series)}
    legend = tuple((colours.get(plain(name)), name) for name in chart.legend)
    pies = [series for series in chart.series if series.kind == "pie"]
    if pies:
        return ChartDrawing(kinds_text(chart), *labels, "", *_pie(pies[0]), ())
    figures = list(_figures(chart))
    points = [point for figure in figures for stroke in figure.strokes for point in stroke]
    turned = any(series.kind == "horizontal bar" for series in chart.series)
    names = {m.position: m.name for series in chart.series for m in series.marks() if m.name}
    ends = (_TOP, _BOTTOM) if chart.downward else (_BOTTOM, _TOP)
    across = _Axis([x for x, _ in points], _LEFT, _RIGHT, "x" in chart.logarithmic)
    up = _Axis([y for _, y in points], *ends, "y" in chart.logarithmic)
    columns = across.ticks({} if turned else names, dated=chart.dated)
    rows = up.ticks(names if turned else {})
    room = int((_RIGHT - _LEFT) / max(len(columns), 1) / _CHARACTER)
    texts = [DrawnText(x, _BOTTOM + 14, _short(text, max(room, 3))) for x, text in columns]
    texts += [DrawnText(_LEFT - 4, y + 3.5, _short(text, 8), "end") for y, text in rows]
    grid = [f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}", *(f"M{_LEFT} {y}H{_RIGHT}" for y, _ in rows)]
    shapes = tuple(_placed(figure, across, up) for figure in figures)
    return ChartDrawing(kinds_text(chart), *labels, "".join(grid), shapes, tuple(texts), legend)


class _Axis:
    """An infinite number stands for an end of the axis."""

    def __init__(self, numbers: Sequence[float], start: float, end: float, log: bool) -> None:
        self._start, self._end, self._log = start, end, log
        shown = [n for n in numbers if math.isfinite(n) and (n > 0 or not log)]
        scaled = [self._scaled(number) for number in shown] or [0.0]
        low, high = min(scaled), max(scaled)
        is_flat = high - low <= max(1e-12 * abs(high), 1 / _HUGE)
        margin = max(abs(high) / 10, 0.5) if is_flat else (high - low) / 25
        self._low, self._high = low - margin, high + margin

    def at(self, number: float) -> float:
        share = (self._scaled(number) - self._low) / (self._high - self._low)
        return round(self._start + min(max(share, 0), 1) * (self._end - self._start), 1)

    def ticks(self, names: dict[float, str], *, dated: bool = False) -> list[tuple[float, str]]:
        if names:
            chosen = sorted(names)[:: (len(names) - 1) // _MOST_NAMES + 1]
            return [(self.at(position), names[position]) for position in chosen]
        spread = self._high - self._low
        if dated:
            moments = [self._low + spread * share for share in (0.15, 0.5, 0.85)]
            days = [float(round(moment)) for moment in moments] if spread > 3 else moments[::2]
            return [(self.at(day), number_text(day, dated=True)) for day in days]
        least = max(spread / 6, 1 if self._log else 0)
        magnitude = 10.0 ** math.floor(math.log10(least))
        step = next(magnitude * size for size in (1, 2, 5, 10) if magnitude * size >= least)
        counts = range(math.ceil(self._low / step), math.floor(self._high / step) + 1)
        numbers = [10 ** min(count * step, 300) if self._log else count * step for count in counts]
        return [(self.at(n), _tick_text(float(n))) for n in numbers]

    def _scaled(self, number: float) -> float:
        number = min(max(number, -_HUGE), _HUGE)
        if self._log:
            return math.log10(number) if number > 0 else -_HUGE
        return number


def _figures(chart: Chart) -> Iterator[_Figure]:
    bars = [series for series in chart.series if series.kind in BARS]
    positions = [position for series in bars for position in series.positions]
    abreast = not chart.stacked and len(set(positions)) < len(positions)
    tops: dict[float, float] = defaultdict(float)
    lane = 0
    for index, series in enumerate(chart.series):
        colour = index % _COLOURS
        if series.kind in BARS:
            share = (lane, len(bars)) if abreast else (0, 1)
            yield _bars(series, colour, share, tops if chart.stacked else defaultdict(float))
            lane += 1
        elif series.kind == "box":
            for mark in series.marks():
                yield _Figure("box", colour, _box(mark.position, *mark.values))
        elif series.kind == "heat map":
            yield from _cells(series)
        elif series.kind == "horizontal line":
            level = series.values[0]
            yield _Figure("line", colour, [[(-math.inf, level), (math.inf, level)]])
        elif series.kind == "vertical line":
            level = series.values[0]
            yield _Figure("line", colour, [[(level, -math.inf), (level, math.inf)]])
        else:
            points = list(zip(series.positions, series.values, strict=True))
            if series.kind == "line" and len(points) > 1:
                yield _Figure("line", colour, [points])
            else:
                yield _Figure("dots", colour, [[point, point] for point in points])


def _bars(series: Series, colour: int, lane: tuple[int, int], tops: dict[float, float]) -> _Figure:
    number, lanes = lane
    whole = 0.8 if series.names else series.width
    strokes = []
    for position, height in zip(series.positions, series.values, strict=True):
        left = position - whole / 2 + number * whole / lanes
        base = tops[position]
        tops[position] += height
        corners = _rectangle(left, left + whole / lanes, base, base + height)
        strokes.append([(y, x) for x, y in corners] if series.kind == "horizontal bar" else corners)
    return _Figure("area", colour, strokes)


def _box(centre: float, *levels: float) -> list[list[Point]]:
    low, first, median, third, high = levels
    left, right = centre - 0.25, centre + 0.25
    return [
        _rectangle(left, right, first, third),
        [(left, median), (right, median)],
        [(centre, first), (centre, low)],
        [(centre, third), (centre, high)],
        [(centre - 0.5, low)],  # these two draw nothing, and leave room on each side
        [(centre + 0.5, low)],
    ]


def _cells(series: Series) -> Iterator[_Figure]:
    values = [value / 2 for value in series.values[1::2]]  # halved against overflow
    low, spread = min(values), max(values) - min(values)
    for column, row, value in zip(series.positions, series.values[::2], values, strict=True):
        corners = _rectangle(column - 0.5, column + 0.5, row - 0.5, row + 0.5)
        yield _Figure("area", 0, [corners], round(0.1 + 0.9 * (value - low) / (spread or 1), 2))


def _rectangle(left: float, right: float, bottom: float, top: float) -> list[Point]:
    return [(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)]


def _placed(figure: _Figure, across: _Axis, up: _Axis) -> DrawnShape:
    paths = []
    for stroke in figure.strokes:
        paths.append("M" + "L".join(f"{across.at(x)} {up.at(y)}" for x, y in stroke))
    return DrawnShape(figure.style, figure.colour, "".join(paths), figure.opacity)


def _pie(series: Series) -> tuple[tuple[DrawnShape, ...], tuple[DrawnText, ...]]:
    def on_circle(turn: float, radius: float = 70) -> Point:
        angle = math.tau * turn
        return round(160 + radius * math.cos(angle), 1), round(115 - radius * math.sin(angle), 1)

    shapes, texts, start = [], [], 0.0
    for index, mark in enumerate(series.marks()):
        share = min(max(mark.values[0], 0.0), 1.0)
        # Two arcs, since one cannot make a whole circle.
        first, middle, last = (on_circle(start + share * part) for part in (0, 0.5, 1))
        arcs = "".join(f"A70 70 0 0 0 {x} {y}" for x, y in (middle, last))
        shapes.append(
            DrawnShape("area", index % _COLOURS, f"M160 115L{first[0]} {first[1]}{arcs}Z")
        )
        x, y = on_circle(start + share / 2, 78)
        if share >= 0.03:
            text = f"{_short(mark.name, 9)} {share:.0%}".strip()
            texts.append(DrawnText(x, y + 3, text, "start" if x >= 160 else "end"))
        start += share
    return tuple(shapes), tuple(texts)


def _tick_text(number: float) -> str:
    if 1e6 <= abs(number) < 1e9:
        return f"{number / 1e6:g}M"
    return number_text(number) if abs(number) < 1e6 else f"{number:.2g}"


def _short(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room - 1]}\N{HORIZONTAL ELLIPSIS}"
