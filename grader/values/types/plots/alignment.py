"""A bar may have its middle or its edge at the place that it stands for."""

import math
from itertools import pairwise, product
from typing import NamedTuple

from grader.values.types.plots.model import BARS, ChartMark, Series

_ROUNDING = 1e-6  # as a share of a bar's width


class _Row(NamedTuple):
    """All the bars of a chart."""

    centres: list[float]
    width: float  # of those that share a place, together
    lanes: int  # how many share a place
    is_touching: bool  # then its edges are data, as a histogram's are

    def counts_whole_numbers(self, offset: float) -> bool:
        """Each bin is one wide, and has a whole number this far from its middle."""
        places = [centre + offset for centre in self.centres]
        is_whole = all(abs(math.remainder(place, 1)) <= _ROUNDING for place in places)
        return is_whole and abs(self.width - 1) <= _ROUNDING

    def offsets(self) -> list[float]:
        """Where a bar's place may be, from its middle: an edge, or the first bar of its group."""
        left = -self.width / 2
        offsets = [0.0, left, left + self.width / self.lanes / 2]
        return offsets if self.is_touching else [*offsets, -left]


def named_by_ticks(group: list[Series]) -> list[Series]:
    """Bars that stand far from their ticks take the names, and the places, of any that are near."""
    places: dict[str, float] = {}
    for series in group:
        if series.kind in BARS and series.names:
            places.update(zip(series.names, series.positions, strict=True))
    named = []
    for series in group:
        if series.kind in BARS and series.tick_names:
            positions = tuple(map(places.get, series.tick_names, series.positions))
            kind = "bar" if series.kind == "histogram" else series.kind
            series = series._replace(kind=kind, positions=positions, names=series.tick_names)
        named.append(series)
    return named


def aligned(wanted: list[Series], given: list[Series]) -> list[Series]:
    """Moves the given bars onto the wanted ones, if they stand for the same places."""
    due, found = _row(wanted), _row(given)
    if due is None or found is None or len(due.centres) != len(found.centres):
        return given
    for due_offset, found_offset in product(due.offsets(), found.offsets()):
        if not _may_stand_for(due, due_offset, found, found_offset):
            continue
        pairs = list(zip(found.centres, due.centres, strict=True))
        slack = _ROUNDING * max(due.width, found.width)
        if all(abs(got + found_offset - want - due_offset) <= slack for got, want in pairs):
            return [_moved(series, dict(pairs)) for series in given]
    return given


def _may_stand_for(due: _Row, due_offset: float, found: _Row, found_offset: float) -> bool:
    """Bins that are half a bin along are other bins, except where each is for a whole number."""
    if due_offset * found_offset < 0:  # the bars would stand side by side
        return False
    if not due.is_touching:
        return True
    if due_offset == -due.width / 2 and found_offset == -found.width / 2:
        return len(due.centres) > 1  # narrower bars at the start of each bin
    if due_offset and found.is_touching:  # `plt.bar(edges[:-1], counts, width)` is a common slip
        return False
    return due.counts_whole_numbers(due_offset)


def _row(group: list[Series]) -> _Row | None:
    bars = [series for series in group if series.kind in BARS]
    marks = [mark for series in bars for mark in series.marks()]
    shown = [mark for mark in marks if mark.values[0]]
    if not shown:
        return None
    centres = sorted(set(map(_centre, shown)))
    lanes = math.ceil(len(shown) / len(centres))
    if any(mark.name for mark in marks):  # its ticks say what each bar stands for
        return _Row(centres, 0.0, lanes, is_touching=False)
    width = min(series.width for series in bars)
    gaps = [right - left for left, right in pairwise(sorted({mark.position for mark in marks}))]
    # A lone wide bar may be a bin too.
    is_touching = width >= min(gaps) * (1 - _ROUNDING) if gaps else width > 1
    return _Row(centres, width, lanes, is_touching)


def _centre(mark: ChartMark) -> float:
    place = mark.place
    return mark.position if isinstance(place, str) else place


def _moved(series: Series, places: dict[float, float]) -> Series:
    if series.kind not in BARS:
        return series
    marks = []
    for mark in series.marks():
        place = places.get(_centre(mark), _centre(mark))
        is_numbered = mark.name and not isinstance(mark.place, str)
        if is_numbered and place != mark.place:
            marks.append(mark._replace(name=repr(place)))
        else:
            marks.append(mark if is_numbered else mark._replace(position=place))
    return series.with_marks(marks)
