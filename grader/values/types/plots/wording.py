"""What charts and their parts are called."""

from grader.values.types.plots.model import Chart, ChartMark, Plot, Series, number_text
from grader.values.types.sequences import counted

# For each kind of series: a chart of it, and one of its marks.
_NOUNS = {
    "line": ("a line chart", "point"),
    "scatter": ("a scatter plot", "point"),
    "bar": ("a bar chart", "bar"),
    "horizontal bar": ("a horizontal bar chart", "bar"),
    "histogram": ("a histogram", "bar"),
    "pie": ("a pie chart", "slice"),
    "box": ("a box plot", "box"),
    "heat map": ("a heat map", "cell"),
    "horizontal line": ("a horizontal line", "line"),
    "vertical line": ("a vertical line", "line"),
    "other": ("another kind of chart", "mark"),
}
BOX_PARTS = ("lower whisker", "lower quartile", "median", "upper quartile", "upper whisker")
_LONGEST = 60


def mark_noun(kind: str) -> str:
    return _NOUNS[kind][1]


def count_of_marks(count: int, kind: str) -> str:
    return counted(count, mark_noun(kind)).replace("boxs", "boxes")


def kinds_text(chart: Chart) -> str:
    """Like "a scatter plot with a line"."""
    kinds = [kind for kind in _NOUNS if any(series.kind == kind for series in chart.series)]
    if kinds[0] == "line" and len(kinds) > 1 and not kinds[1].endswith("line"):
        kinds[:2] = kinds[1], "line"
    first, *others = (_NOUNS[kind][0] for kind in kinds)
    added = " and ".join(other.replace("a line chart", "a line") for other in others)
    return f"{first} with {added}" if added else first


def summary(plot: Plot) -> str:
    if len(plot.charts) == 1:
        return kinds_text(plot.charts[0])
    return counted(len(plot.charts), "chart") if plot.charts else "an empty figure"


def quoted(text: str) -> str:
    text = " ".join(text.replace("`", "'").split())
    return f"`{text[:_LONGEST]}...`" if len(text) > _LONGEST else f"`{text}`"


def place_text(mark: ChartMark, chart: Chart) -> str:
    return quoted(mark.name) if mark.name else number_text(mark.position, dated=chart.dated)


def which_series(series: Series) -> str:
    return f" in {quoted(series.name)}" if series.name else ""


def told_apart(first: float, second: float) -> tuple[str, str]:
    """With as many digits as it takes to see that they differ."""
    digits = 4
    while digits < 17 and number_text(first, digits=digits) == number_text(second, digits=digits):
        digits += 1
    return number_text(first, digits=digits), number_text(second, digits=digits)
