"""Reads bars, histograms and pies from a real Axes."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from grader.values.protocol import is_a
from grader.values.types.plots.model import Series
from grader.values.types.plots.ticks import Ticks

_TOUCHING = 0.84  # of their spacing: matplotlib's plain bars take up 0.8
_ROUNDING = 1e-6


class Bars(NamedTuple):
    """Those of one call, as they stand."""

    name: str
    horizontal: bool
    centres: tuple[float, ...]
    heights: tuple[float, ...]
    width: float
    raised: bool = False  # some do not start at zero


def bars_of(axes: Any) -> list[Bars]:
    found = list(map(_from_rectangles, bar_containers_of(axes)))
    for patch in axes.patches:
        if is_a(type(patch), "matplotlib.patches.StepPatch"):
            heights, edges, _ = patch.get_data()
            found.append(_from_bins(patch, edges.tolist(), heights.tolist()))
        elif is_a(type(patch), "matplotlib.patches.Polygon"):
            found += _from_outline(patch)
    return [bars for bars in found if bars.centres]


def shaded_bars_of(axes: Any) -> list[Bars]:
    """seaborn shades a step histogram. Unlike other shading, it pins the axis at both ends."""
    found = []
    for shading in shadings_of(axes):
        is_pinned = 2 in (len(shading.sticky_edges.x), len(shading.sticky_edges.y))
        if is_pinned and len(shading.get_paths()) == 1:
            found += _from_shading(shading, horizontal=False)
            found += _from_shading(shading, horizontal=True)
    return found


def bar_containers_of(axes: Any) -> list[Any]:
    kind = "matplotlib.container.BarContainer"
    return [bars for bars in axes.containers if is_a(type(bars), kind) and len(bars)]


def shadings_of(axes: Any) -> list[Any]:
    return [c for c in axes.collections if is_a(type(c), "matplotlib.collections.PolyCollection")]


def bar_series(groups: list[Bars], axes: Any) -> Iterator[Series]:
    for bars in groups:
        ticks = Ticks(axes.yaxis if bars.horizontal else axes.xaxis)
        positions, names = ticks.beside(bars.centres)
        kind = "horizontal bar" if bars.horizontal else "bar"
        width = bars.width
        tick_names: tuple[str, ...] = ()
        if not positions:
            beside = [other for other in groups if _stands_beside(bars, other)]
            columns = zip(bars.centres, *(other.centres for other in beside), strict=True)
            positions = tuple(math.fsum(centres) / len(centres) for centres in columns)
            width *= 1 + len(beside)
            if kind == "bar" and width >= _TOUCHING * _spacing(positions):
                kind = "histogram"
            tick_names = ticks.names_within(positions, width)
        yield Series(kind, bars.name, positions, bars.heights, names, width, tick_names=tick_names)


def pie_series(axes: Any, legend: tuple[str, ...]) -> Iterator[Series]:
    wedges = [patch for patch in axes.patches if is_a(type(patch), "matplotlib.patches.Wedge")]
    if not wedges:
        return
    names = tuple(map(name_of, wedges))
    if not any(names):
        names = legend if len(legend) == len(wedges) else ()
    shares = tuple(abs(float(wedge.theta2 - wedge.theta1)) / 360 for wedge in wedges)
    yield Series("pie", "", tuple(map(float, range(len(wedges)))), shares, names)


def name_of(artist: Any) -> str:
    name = str(artist.get_label() or "")
    return "" if name.startswith("_") else name


def _from_rectangles(container: Any) -> Bars:
    horizontal = container.orientation == "horizontal"
    centres, heights, widths, raised = [], [], [], False
    for bar in container:
        start, base, width, height = bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()
        if horizontal:
            start, base, width, height = base, start, height, width
        # seaborn draws a bar of no size for each entry of its legend.
        if bar.axes is not None and width and math.isfinite(start + width):
            centres.append(float(start + width / 2))
            heights.append(float(height) if math.isfinite(height) else 0.0)
            widths.append(abs(float(width)))
            raised |= bool(base and heights[-1])
    name = name_of(container) or name_of(container[0])  # `hist` names the first bar
    return Bars(name, horizontal, tuple(centres), tuple(heights), min(widths, default=0.0), raised)


def _from_outline(polygon: Any) -> list[Bars]:
    """A histogram with `histtype="step"` goes up or down at each edge, and then across."""
    corners = polygon.get_xy().tolist()
    edges, heights = [corners[0][0]] if corners else [], []
    for (left, height), (right, end) in zip(corners[1::2], corners[2::2], strict=False):
        if left != edges[-1] or right <= left or height != end:
            break
        edges.append(right)
        heights.append(height)
    return [_from_bins(polygon, edges, heights)] if len(heights) > 1 else []


def _from_shading(shading: Any, *, horizontal: bool) -> list[Bars]:
    """Its outline is a corner, the bottom, a corner, the top backwards, and a last corner."""
    corners = shading.get_paths()[0].vertices.tolist()
    if horizontal:
        corners = [corner[::-1] for corner in corners]
    middle = len(corners) // 2
    bottom, top = corners[1:middle], corners[-2:middle:-1]
    if len(bottom) != len(top) or len(top) < 3 or not (_is_stepped(bottom) and _is_stepped(top)):
        return []
    edges = [edge for edge, _ in top[::2]]
    bases = [base for _, base in bottom[1::2]]
    heights = [level - base for (_, level), base in zip(top[1::2], bases, strict=True)]
    return [_from_bins(shading, edges, heights)._replace(horizontal=horizontal, raised=any(bases))]


def _is_stepped(corners: list[list[float]]) -> bool:
    """It goes across, and then up or down, by turns."""
    for index, ((left, start), (right, end)) in enumerate(pairwise(corners)):
        is_across = left < right and start == end
        if not (left == right if index % 2 else is_across):
            return False
    return True


def _from_bins(patch: Any, edges: list[float], heights: list[float]) -> Bars:
    centres = tuple((left + right) / 2 for left, right in pairwise(edges))
    finite = tuple(float(height) if math.isfinite(height) else 0.0 for height in heights)
    return Bars(name_of(patch), False, centres, finite, float(edges[1] - edges[0]))


def _stands_beside(bars: Bars, other: Bars) -> bool:
    """Grouped bars are moved aside from the place that they share, each by its own amount."""
    if len(bars.centres) != len(other.centres) or len(bars.centres) < 2:
        return False
    shifts = [abs(mine - theirs) for mine, theirs in zip(bars.centres, other.centres, strict=True)]
    slack = _ROUNDING * bars.width
    is_even = max(shifts) - min(shifts) <= slack
    return is_even and bars.width - slack <= shifts[0] < _spacing(bars.centres) - slack


def _spacing(positions: tuple[float, ...]) -> float:
    return min((right - left for left, right in pairwise(sorted(positions))), default=math.inf)
