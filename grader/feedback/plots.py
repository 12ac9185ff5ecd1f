"""Plain words for a wrong plot, and the two plots to show beside them."""

from collections.abc import Sequence
from dataclasses import replace

from grader.findings import Failure
from grader.plan.verdict import Mismatch
from grader.values.codec import encode
from grader.values.compare import Difference, Options, difference
from grader.values.nested_values import walk
from grader.values.types.plots.model import Chart, Plot, Series
from grader.values.types.plots.wording import summary

_ADVICE = {
    "empty": "Draw with a function such as `plt.plot`, and do not clear the figure afterwards.",
    "charts": "Each figure or subplot with something on it counts. Remove those that were trials.",
    "kind": "Check which function draws that kind of chart.",
    "series": "Count the calls that draw. One inside a loop draws each time round.",
    "count": "Print the data just before you draw it, and see what is missing or extra.",
    "values": "Print the data just before you draw it, and check how it is worked out.",
    "places": "Check what you give for the x axis. Without it, points are numbered from 0.",
    "names": "Give the names along with the numbers when you draw.",
    "swapped": "The first argument goes along the x axis, and the second up the y axis.",
    "order": "Check which order the assignment asks for, and sort the data before you draw it.",
    "line order": "A line joins its points in the order given. Sort them by x first.",
    "bins": "Check the `bins` argument, and that you pass the right values.",
    "stacking": "Bars stand on others with `bottom=`, or in pandas with `stacked=True`.",
    "scale": 'Use `plt.xscale("log")` or `plt.yscale("log")`.',
    "title": "Set it with `plt.title(...)` or `ax.set_title(...)`, before `plt.show()`.",
    "x": "Set it with `plt.xlabel(...)` or `ax.set_xlabel(...)`, before `plt.show()`.",
    "y": "Set it with `plt.ylabel(...)` or `ax.set_ylabel(...)`, before `plt.show()`.",
    "legend": "Give each series its `label=...`, and then call `plt.legend()`.",
}
# Faults that leave little doubt of which figure was meant, and those that leave the most.
_NEAR = ("title", "x", "y", "legend", "scale", "stacking", "order", "line order", "swapped")
_FAR = ("kind", "charts")
_MOST_CHARTS, _MOST_SERIES, _MOST_MARKS = 6, 40, 900  # the last in one chart
_LONGEST_TEXT = 80
_SHOW = "import matplotlib.pyplot as plt\nplt.show()"


def with_plots(failure: Failure, subject: str, miss: Mismatch) -> Failure:
    """Where the fault lies in a plot, pictures take the place of the values' text."""
    expected, actual = miss.expected.value, miss.actual.value
    if miss.about == "refused" and type(actual) is Plot:  # many plots may be right
        return replace(failure, expected=None, actual=None, actual_plot=_thinned(actual))
    if miss.about != "value" or not any(type(part) is Plot for part in walk(expected)):
        return failure
    found = difference(expected, actual, miss.options)
    if found is None or not found.about:
        return failure
    if found.about == "empty":
        message = f"{subject} drew nothing, but should draw {summary(found.expected)}."
    else:
        message = f"The plot from {subject.replace('Your code', 'your code')} {found.problem}."
    snippet = f"{failure.snippet}\n{_SHOW}" if failure.snippet else ""
    return _illustrated(replace(failure, message=message, snippet=snippet), found)


def missing_figure(wanted: Plot, drawn: Sequence[Plot], options: Options) -> Failure:
    """Shows the figure that comes nearest."""
    differences = [difference(wanted, plot, options) for plot in drawn or [Plot(())]]
    found = min(filter(None, differences), key=_remoteness)
    if not drawn:
        message = f"Your file draws no figure, but should draw {summary(wanted)}."
    elif len(drawn) == 1:
        message = f"Your figure {found.problem}."
    else:
        message = f"None of your figures is the expected one. The nearest {found.problem}."
    return _illustrated(Failure("wrong", message), found)


def _remoteness(found: Difference) -> tuple[bool, bool, int]:
    pairs = zip(found.expected.charts, found.actual.charts, strict=False)
    unlike = sum((a.title != b.title) + (a.x != b.x) + (a.y != b.y) for a, b in pairs)
    return found.about not in _NEAR, found.about in _FAR, unlike


def _illustrated(failure: Failure, found: Difference) -> Failure:
    return replace(
        failure,
        advice=_ADVICE[found.about],
        expected=None,
        actual=None,
        expected_plot=_thinned(found.expected),
        actual_plot=_thinned(found.actual),
    )


def _thinned(plot: Plot) -> str:
    """No more than a small picture can show."""
    charts = tuple(map(_thinned_chart, plot.charts[:_MOST_CHARTS]))
    return encode(Plot(charts, plot.title[:_LONGEST_TEXT]))


def _thinned_chart(chart: Chart) -> Chart:
    shown = chart.series[:_MOST_SERIES]
    return chart._replace(
        series=tuple(_thinned_series(series, _MOST_MARKS // len(shown)) for series in shown),
        title=chart.title[:_LONGEST_TEXT],
        x=chart.x[:_LONGEST_TEXT],
        y=chart.y[:_LONGEST_TEXT],
        legend=tuple(name[:_LONGEST_TEXT] for name in chart.legend[:_MOST_SERIES]),
    )


def _thinned_series(series: Series, room: int) -> Series:
    marks = series.marks()[:: len(series.positions) // room + 1]
    short = [mark._replace(name=mark.name[:_LONGEST_TEXT]) for mark in marks]
    return series.with_marks(short)._replace(name=series.name[:_LONGEST_TEXT])
