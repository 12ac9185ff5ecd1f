"""Lines that go in steps, by their corners or as the bins that they outline."""

import math
from itertools import pairwise

from grader.values.types.plots.model import STEPS, ChartMark, Series


def as_corners(line: Series) -> Series:
    """The plain line that looks the same."""
    if line.style not in STEPS:
        return line
    marks = line.marks()
    corners = marks[:1]
    for before, after in pairwise(marks):
        if line.style == "steps-pre":
            corners.append(before._replace(values=after.values))
        elif line.style == "steps-post":
            corners.append(after._replace(values=before.values))
        else:
            middle = before.position / 2 + after.position / 2
            corners += [ChartMark(middle, "", before.values), ChartMark(middle, "", after.values)]
        corners.append(after)
    return line.with_marks(corners)._replace(style="")


def without_idle_corners(line: Series) -> Series:
    """Drops the points at which it does not turn."""
    corners: list[ChartMark] = []
    for mark in line.marks():
        if len(corners) > 1 and _lies_between(corners[-2], corners[-1], mark):
            corners.pop()
        corners.append(mark)
    return line.with_marks(corners)


def is_cumulative_share(line: Series) -> bool:
    return list(line.values) == sorted(line.values) and math.isclose(line.values[-1], 1)


def without_end_risers(line: Series) -> Series:
    """An outline or a cumulative share may be drawn down to zero at its ends."""
    corners = line.marks()
    for end, inner in ((0, 1), (-1, -2)):
        is_riser = len(corners) > 2 and corners[end].position == corners[inner].position
        if is_riser and corners[end].values == (0,):
            del corners[end]
    return line.with_marks(corners)


def as_bins(line: Series, *, like: Series) -> Series | None:
    """The bars that it outlines, if it is an outline, lying as those of `like` do."""
    if line.kind != "line" or line.gaps:
        return None
    if line.style == "steps-mid":  # it has a point in the middle of each bin
        return line._replace(kind=like.kind, width=like.width) if like.kind == "histogram" else None
    corners = as_corners(line)
    points = list(zip(corners.positions, corners.values, strict=True))
    if like.kind == "horizontal bar":
        points = [(y, x) for x, y in points]
    centres, heights, widths = [], [], []
    for (left, start), (right, end) in pairwise(points):
        if left < right and start == end:
            centres.append(left / 2 + right / 2)
            heights.append(start)
            widths.append(right - left)
        elif left != right:
            return None
    is_level = len({height for _, height in points}) == 1
    if not heights or (is_level and not line.style):
        return None
    if points[0][1] not in (0, heights[0]) or points[-1][1] not in (0, heights[-1]):
        return None  # an end shows a value that has no bin
    kind = "horizontal bar" if like.kind == "horizontal bar" else "histogram"
    return Series(kind, line.name, tuple(centres), tuple(heights), width=min(widths))


def _lies_between(first: ChartMark, middle: ChartMark, last: ChartMark) -> bool:
    """On a level or an upright stretch."""
    if first.values == middle.values == last.values:
        return sorted([first.position, middle.position, last.position])[1] == middle.position
    if first.position == middle.position == last.position:
        return sorted([first.values, middle.values, last.values])[1] == middle.values
    return False
