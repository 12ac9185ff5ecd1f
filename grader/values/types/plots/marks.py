"""Compares the marks of two series of one kind."""

import math
from typing import NamedTuple

from grader.values.protocol import Options
from grader.values.types.plots import wording
from grader.values.types.plots.model import BARS, Chart, ChartMark, Series, number_text, plain

ROUNDING = 1e-6  # the share of a number that drawing, or float32, may account for


class ChartFault(NamedTuple):
    about: str  # which advice fits
    problem: str  # ends a sentence about the plot


class MarkComparer:
    """For the series of two charts."""

    def __init__(self, expected: Chart, actual: Chart, options: Options) -> None:
        self._expected, self._actual = expected, actual
        self._any_order = options.order != "fixed"
        positions = [position for series in expected.series for position in series.positions]
        spread = max(positions, default=0.0) - min(positions, default=0.0)
        sizes = [abs(value) for series in expected.series for value in series.values]
        largest = 0.0 if expected.logarithmic else max(sizes, default=0.0)
        self._place_margin = max(options.tolerance, ROUNDING * spread)
        self._value_margin = max(options.tolerance, 1e-12 * largest)

    def fault(self, expected: Series, actual: Series) -> ChartFault | None:
        fault = self._fault(expected, actual)
        if fault and expected.kind == "line":  # a straight one is the same by any points along it
            ends = self._ends_if_straight(expected), self._ends_if_straight(actual)
            if ends[0] and ends[1] and not self._in_order(expected, actual, *ends):
                return None
        return fault

    def _ends_if_straight(self, line: Series) -> list[ChartMark]:
        if line.names or self._expected.logarithmic:
            return []
        marks = line.marks()
        first, last = min(marks), max(marks)
        if first.position == last.position:
            return []
        slope = (last.values[0] - first.values[0]) / (last.position - first.position)
        for mark in marks:
            height = first.values[0] + slope * (mark.position - first.position)
            if not self._is_same_value(height, mark.values[0]):
                return []
        return [first, last]

    def _fault(self, expected: Series, actual: Series) -> ChartFault | None:
        wanted, given = _shown(expected), _shown(actual)
        if expected.kind == "histogram" and not self._has_bins_of(expected, actual):
            return self._wrong_bins(expected, actual)
        if len(wanted) != len(given):
            found = wording.count_of_marks(len(given), expected.kind)
            where = wording.which_series(expected)
            return ChartFault("count", f"has {found}{where}, but should have {len(wanted):,}")
        if expected.kind == "box" and len(wanted) == 1:
            return self._wrong_value(expected, wanted[0], given[0])
        if expected.kind == "box" and not expected.names:  # the boxes are only counted off
            pairs = zip(wanted, given, strict=True)
            given = [got._replace(position=want.position) for want, got in pairs]
        fault = self._in_order(expected, actual, wanted, given)
        if fault is None:
            return None
        may_turn = expected.kind == "line" or self._expected.downward != self._actual.downward
        if may_turn and not self._in_order(expected, actual, wanted, given[::-1]):
            return None
        unordered = self._in_order(expected, actual, _by_place(wanted), _by_place(given))
        if unordered:
            return unordered if expected.names else fault
        if expected.kind == "line":
            return ChartFault("line order", "joins the right points in the wrong order")
        if self._any_order or expected.kind == "pie":
            return None
        return ChartFault("order", "shows the right data in the wrong order")

    def _is_same_value(self, expected: float, actual: float) -> bool:
        return math.isclose(expected, actual, rel_tol=ROUNDING, abs_tol=self._value_margin)

    def _in_order(
        self, expected: Series, actual: Series, wanted: list[ChartMark], given: list[ChartMark]
    ) -> ChartFault | None:
        for want, got in zip(wanted, given, strict=True):
            if not self._is_same_place(want, got, expected, actual):
                return self._wrong_place(expected, want, got)
            if fault := self._wrong_value(expected, want, got):
                return fault
        return None

    def _is_same_place(
        self, want: ChartMark, got: ChartMark, expected: Series, actual: Series
    ) -> bool:
        if expected.kind == "pie":  # a slice's label may go on to give its share
            first, second = plain(want.name), plain(got.name)
            return not first or f"{second} ".startswith((f"{first} ", f"{first}:"))
        # An axis may name only some of a long line's points.
        is_unnamed = not want.name or (bool(actual.names) and not got.name)
        if is_unnamed and self._is_near(want.position, got.position):
            return True
        first_place, second_place = want.place, got.place
        if isinstance(first_place, str) or isinstance(second_place, str):
            return first_place == second_place
        if expected.kind in ("line", "scatter"):  # any day of a period stands for it
            later = second_place - first_place
            if 0 <= later < expected.width or 0 <= -later < actual.width:
                return True
        return self._is_near(first_place, second_place)

    def _is_near(self, expected: float, actual: float) -> bool:
        return math.isclose(expected, actual, rel_tol=1e-9, abs_tol=self._place_margin)

    def _has_bins_of(self, expected: Series, actual: Series) -> bool:
        """Bins that are empty may be left out."""
        wanted, given = _shown(expected), _shown(actual)
        if len(wanted) == len(given):
            pairs = zip(wanted, given, strict=True)
            if all(self._is_same_place(*pair, expected, actual) for pair in pairs):
                return True
        if len(expected.positions) != len(actual.positions):
            return False
        return all(map(self._is_near, expected.positions, actual.positions))

    def _wrong_bins(self, expected: Series, actual: Series) -> ChartFault:
        wanted, given = len(expected.positions), len(actual.positions)
        if wanted != given:
            found = wording.count_of_marks(given, "histogram")
            return ChartFault("bins", f"has {found}, but should have {wanted:,}")
        return ChartFault(
            "bins", f"has bins {_span(actual)}, but should have them {_span(expected)}"
        )

    def _wrong_place(self, series: Series, want: ChartMark, got: ChartMark) -> ChartFault:
        noun = wording.mark_noun(series.kind)
        if isinstance(want.place, str) and not got.name:
            name = wording.quoted(want.name)
            return ChartFault("names", f"does not show the name {name} for its {noun}")
        found = wording.place_text(got, self._actual)
        wanted = wording.place_text(want, self._expected)
        at = "at x = " if series.kind == "line" else "for "
        where = wording.which_series(series)
        return ChartFault("places", f"has a {noun} {at}{found}{where}, where {wanted} is expected")

    def _wrong_value(self, series: Series, want: ChartMark, got: ChartMark) -> ChartFault | None:
        for index, pair in enumerate(zip(want.values, got.values, strict=True)):
            if not self._is_same_value(*pair):
                scale = 100 if series.kind == "pie" else 1
                wanted, found = wording.told_apart(pair[0] * scale, pair[1] * scale)
                unit = "%" if series.kind == "pie" else ""
                shown = self._showing(series, want, index, f"{found}{unit}")
                return ChartFault("values", f"{shown}, where {wanted}{unit} is expected")
        return None

    def _showing(self, series: Series, mark: ChartMark, index: int, value: str) -> str:
        place, where = wording.place_text(mark, self._expected), wording.which_series(series)
        if series.kind == "line":
            return f"has y = {value} at x = {place}{where}"
        if series.kind.endswith("line"):
            return f"has its {series.kind} at {value}"
        if series.kind == "heat map":
            return f"has {value} in row {number_text(mark.values[0])}, column {place}"
        named = f" for {place}" if mark.name or series.kind in BARS else ""
        if series.kind == "box":
            return f"has a box{named} whose {wording.BOX_PARTS[index]} is {value}"
        if series.kind == "histogram":
            named = f" around {place}"
        return f"has a {wording.mark_noun(series.kind)} of {value}{named}{where}"


def _shown(series: Series) -> list[ChartMark]:
    """In the order that the eye meets them. A bar or a slice of no size is not seen."""
    marks = series.marks()
    if series.kind in (*BARS, "pie"):
        marks = [mark for mark in marks if mark.values[0]]
    if series.kind == "pie":
        return sorted(marks, key=lambda mark: mark.values)
    if series.kind in (*BARS, "box"):
        return sorted(marks, key=lambda mark: (mark.position, mark.values))
    return marks


def _by_place(marks: list[ChartMark]) -> list[ChartMark]:
    return sorted(marks, key=lambda mark: (isinstance(mark.place, str), mark.place, mark.values))


def _span(series: Series) -> str:
    low, high = min(series.positions) - series.width / 2, max(series.positions) + series.width / 2
    return f"from {number_text(round(low, 9))} to {number_text(round(high, 9))}"
