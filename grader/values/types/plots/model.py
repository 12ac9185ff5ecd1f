"""A plot as data."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

# Each kind of series, with how many numbers it holds for each of its marks.
NUMBERS_PER_MARK = {
    "line": 1,
    "scatter": 1,
    "bar": 1,
    "horizontal bar": 1,
    "histogram": 1,
    "pie": 1,  # a slice's share of the whole
    "box": 5,  # the lower whisker, the three quartiles and the upper whisker
    "heat map": 2,  # a cell's row and its value
    "horizontal line": 1,  # right across the chart
    "vertical line": 1,
    "other": 1,  # something was drawn that cannot be read; it has no marks
}
BARS = ("bar", "horizontal bar", "histogram")
STEPS = ("steps-pre", "steps-mid", "steps-post")
STYLES = ("", *STEPS, "dot")  # a line of one point with a marker is a dot
LABELS = ("title", "x", "y", "legend")
EPOCH = datetime(1970, 1, 1)  # a date stands as the days since

_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class ChartMark(NamedTuple):
    """One point, bar, slice, box or cell."""

    position: float
    name: str  # what the axis calls that position, if it is not just the number
    values: tuple[float, ...]

    @property
    def place(self) -> float | str:
        """The number or the category that it stands for, however the axis came by it."""
        if not self.name:
            return self.position
        number = number_in(self.name)
        return plain(self.name) if number is None else number


class Series(NamedTuple):
    kind: str
    name: str  # in the legend
    positions: tuple[float, ...]
    values: tuple[float, ...]
    names: tuple[str, ...] = ()  # one for each position, or none
    width: float = 0.0  # of a bar, or in days, of the period that a point stands for
    style: str = ""  # one of STYLES
    gaps: tuple[int, ...] = ()  # the points of a line that come after a missing value
    tick_names: tuple[str, ...] = ()  # for bars that stand too far from their ticks to have `names`

    def marks(self) -> list[ChartMark]:
        each = NUMBERS_PER_MARK[self.kind]
        names = self.names or ("",) * len(self.positions)
        return [
            ChartMark(position, names[index], self.values[index * each : (index + 1) * each])
            for index, position in enumerate(self.positions)
        ]

    def with_marks(self, marks: list[ChartMark]) -> "Series":
        names = tuple(mark.name for mark in marks)
        return self._replace(
            positions=tuple(mark.position for mark in marks),
            values=tuple(value for mark in marks for value in mark.values),
            names=names if any(names) else (),
            gaps=(),
            tick_names=(),
        )


class Chart(NamedTuple):
    """One pair of axes, with any twins that lie over it."""

    series: tuple[Series, ...]
    title: str = ""
    x: str = ""
    y: str = ""
    legend: tuple[str, ...] = ()
    logarithmic: str = ""  # which axes are: "", "x", "y" or "xy"
    dated: bool = False  # its x axis holds dates
    stacked: bool = False  # its bars stand on one another
    downward: bool = False  # its y axis grows towards the bottom


class Plot:
    """The charts of one figure or more, in reading order. Empty axes are left out."""

    def __init__(self, charts: tuple[Chart, ...], title: str = "") -> None:
        self.charts = charts
        self.title = title  # of the whole; that of a lone chart is the chart's own


def plain(text: str) -> str:
    """Letter case and spacing do not count in a plot's words."""
    return " ".join(text.casefold().split())


def number_in(name: str) -> float | None:
    """pandas writes a bar's year or date on the axis as text."""
    try:
        if _DATE.match(name):
            return days_of(datetime.fromisoformat(name))
        number = float(name.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return number if number - number == 0 else None  # "nan" and "inf" are words


def days_of(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - EPOCH) / timedelta(days=1)


def number_text(number: float, *, dated: bool = False, digits: int = 6) -> str:
    if dated and abs(number) < 500_000:
        moment = EPOCH + timedelta(minutes=round(number * 24 * 60))
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    if number.is_integer() and abs(number) < 1e12:
        return str(int(number))
    return f"{number:.{digits}g}"
