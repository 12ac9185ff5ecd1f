"""Equivalent ways to draw a chart match, and each real difference is named."""

import json
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib import pyplot as plt

from grader.reports.view.chart_drawing import sketch
from grader.values.codec import decode, encode
from grader.values.compare import Options, difference
from grader.values.spoil import near

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("ignore")  # the libraries' own, of one another

DATA = {
    "plt": plt,
    "np": np,
    "pd": pd,
    "sns": sns,
    "x": [1, 2, 3],
    "y": [4.0, 9.0, 5.0],
    "z": [2.0, 1.0, 7.0],
    "names": ["a", "b", "c"],
    "sample": [1, 2, 2, 3, 3, 3, 4, 8, 9, 30],
    "months": pd.date_range("2024-01-31", periods=3, freq="ME"),
}
LINES = "plt.plot(x, y, label='p'); plt.plot(x, z, label='q'); plt.legend()"
GROUPED = "pd.DataFrame({'p': y, 'q': z}, index=names).plot.bar()"
STACKED = "plt.bar(names, y); plt.bar(names, z, bottom=y)"
TWO = "_, (a, b) = plt.subplots(1, 2); a.plot(x, y); b.bar(x, z)"
SWAPPED = "_, (b, a) = plt.subplots(1, 2); a.plot(x, y); b.bar(x, z)"
ALL_LABELS = Options(labels=("title", "x", "y", "legend"))
DRAWN = {}


def drawn(code):
    if code not in DRAWN:
        exec(code, dict(DATA))
        DRAWN[code] = encode(plt.gcf())
        plt.close("all")
    return decode(DRAWN[code])


ALIKE = {
    "plt.plot(x, y)": [
        "plt.figure(figsize=(3, 9)); plt.plot(x[::-1], y[::-1], 'ro--'); plt.grid()",
        "plt.plot(x, y); plt.scatter(x, y); plt.xticks(x, names)",
        "pd.Series(y, x).plot()",
        "sns.lineplot(x=x, y=y)",
    ],
    LINES: [
        "plt.plot(x, z); plt.plot(x, y); plt.legend(['Q', 'P'])",
        "sns.lineplot(x=x + x, y=y + z, hue=list('pppqqq'))",
    ],
    "plt.plot(list('abcdefghijklmnop'), range(16))": [
        "pd.Series(range(16), list('abcdefghijklmnop')).plot()"
    ],
    "plt.plot(months, y)": ["pd.Series(y, months).plot()"],
    "plt.plot(pd.bdate_range('2024-02-01', periods=3), y)": [
        "pd.Series(y, pd.bdate_range('2024-02-01', periods=3)).plot()"
    ],
    "plt.plot(x, y); plt.axhline(6)": ["plt.hlines(6, 1, 3); plt.plot(x, y)"],
    "plt.scatter(x, y); plt.plot([1, 3], [5.5, 6.5])": ["sns.regplot(x=x, y=y, ci=None)"],
    "plt.scatter(x, y)": [
        "plt.plot(x[::-1], y[::-1], 'o')",
        "for pair in zip(x, y): plt.scatter(*pair)",
        "sns.scatterplot(x=x, y=y, hue=names)",
        "plt.colorbar(plt.scatter(x, y, c=z))",
    ],
    "plt.bar(names, y)": [
        "plt.bar(x, y, width=1); plt.xticks(x, names)",
        "for pair in zip(names, y): plt.bar(*pair)",
        "plt.bar(names, y); plt.axhline(0)",
        "sns.barplot(x=names * 2, y=[3, 8, 4, 5, 10, 6], hue=names * 2, legend=True, capsize=0.2)",
    ],
    "plt.bar([2019, 2020, 2022], y)": ["pd.Series(y, [2019, 2020, 2022]).plot.bar()"],
    "plt.barh(names, y)": [
        "sns.barplot(y=names, x=y)",
        "sns.barplot(y=names[::-1], x=y[::-1])",
    ],
    GROUPED: [
        "at = np.arange(3); plt.bar(at - 0.2, z, 0.4, label='q'); "
        "plt.bar(at + 0.2, y, 0.4, label='p'); plt.xticks(at, names); plt.legend()",
        "sns.barplot(x=names * 2, y=y + z, hue=list('pppqqq'))",
    ],
    STACKED: ["pd.DataFrame({'q': z, 'p': y}, index=names).plot.bar(stacked=True)"],
    "plt.hist(sample, 5)": [
        "plt.hist(sample, 5, histtype='step')",
        "plt.hist(sample, 5, rwidth=0.5)",
        "plt.stairs(*np.histogram(sample, 5))",
        "pd.Series(sample).hist(bins=5)",
        "sns.histplot(sample, bins=5)",
    ],
    "plt.hist([x, y], 3)": ["sns.histplot({'p': x, 'q': y}, bins=3, legend=False)"],
    "plt.pie(y, labels=names)": [
        "pd.Series(y, names)[::-1].plot.pie(autopct='%d', startangle=90, shadow=True)",
        "plt.pie(y); plt.legend(names)",
    ],
    "plt.boxplot(sample)": [
        "plt.boxplot(sample, notch=True, patch_artist=True, showmeans=True)",
        "sns.boxplot(x=sample)",
        "pd.Series(sample, name='n').plot.box()",
    ],
    "plt.boxplot([y, z]); plt.xticks([1, 2], ['p', 'q'])": [
        "sns.boxplot(x=list('pppqqq'), y=y + z)",
        "pd.DataFrame({'p': y, 'q': z}).boxplot()",
    ],
    "plt.imshow([y, z])": ["sns.heatmap([y, z])"],
    TWO: ["plt.subplot(2, 2, 3).bar(x, z); plt.subplot(2, 2, 1).plot(x, y); plt.subplot(224)"],
    "plt.plot(x, y); plt.twinx().bar(x, z)": ["plt.bar(x, z); plt.twinx().plot(x, y)"],
    "plt.plot(x, y); plt.title('Rain fall')": ["plt.plot(x, y); plt.suptitle('rain  Fall')"],
}


@pytest.mark.parametrize("reference", ALIKE)
def test_equivalent_ways_match(reference):
    for other in ALIKE[reference]:
        found = difference(drawn(reference), drawn(other), ALL_LABELS)
        assert found is None, (other, found.problem)


def test_no_chart_matches_another():
    for reference in ALIKE:
        alike = [
            other for other in ALIKE if not difference(drawn(reference), drawn(other), ALL_LABELS)
        ]
        # A title or a level line that the reference lacks is free.
        assert [
            other for other in alike if other == reference or not re.search("title|axhline", other)
        ] == [reference]


@pytest.mark.parametrize(
    ("reference", "other", "problem"),
    [
        ("plt.plot(x, y)", "plt.scatter(x, y)", "is a scatter plot, but should be a line chart"),
        ("plt.plot(x, y)", "plt.plot(x, z)", "has y = 2 at x = 1, where 4 is expected"),
        ("plt.plot(x, y)", "plt.plot(y)", "has a point at x = 0, where 1 is expected"),
        ("plt.plot(x, y)", "plt.plot([2, 1, 3], [9, 4, 5])", "joins the right points in the wrong"),
        ("plt.plot(x, y)", LINES, "has 2 lines, but should have 1"),
        ("plt.plot(x, y)", "plt.gca()", "is empty, but should be a line chart"),
        ("plt.semilogy(x, y)", "plt.plot(x, y)", "should have a logarithmic y axis"),
        ("plt.plot(months, y)", "pd.Series(y, months.shift(1)).plot()", "x = 2024-02-01, where"),
        (LINES, "plt.plot(x, y); plt.plot(x, z); plt.legend(['q', 'p'])", "`p` to the wrong data"),
        (LINES, "plt.plot(x, y); plt.plot(x, z)", "has no legend, but should have one with `p`"),
        ("plt.scatter(x, y)", "plt.scatter(y, x)", "has x and y the wrong way round"),
        ("plt.scatter(x, y)", "plt.scatter(x, [4, 9, 6])", "at (3, 6), and none at (3, 5)"),
        ("plt.bar(names, y)", "plt.bar(names, z)", "has a bar of 2 for `a`, where 4 is expected"),
        ("plt.bar(names, y)", "plt.bar(range(3), y)", "does not show the name `a`"),
        ("plt.bar(names, y)", "plt.bar(names[::-1], y[::-1])", "right data in the wrong order"),
        ("plt.bar(names, y)", "plt.barh(names, y)", "is a horizontal bar chart, but should be"),
        (STACKED, GROUPED, "should stack its bars"),
        ("plt.hist(sample, 5)", "plt.hist(sample)", "has 10 bars, but should have 5"),
        ("plt.hist(sample, 5)", "plt.hist(sample[:-1], 5)", "bins from 1 to 9, but should have"),
        ("plt.hist(sample, 5)", "plt.bar(range(10), sample)", "but should be a histogram"),
        ("plt.pie(y, labels=names)", "plt.pie(z, labels=names)", "slice of 20% for `a`, where"),
        ("plt.boxplot(sample)", "plt.boxplot(sample[1:])", "whose lower whisker is 2, where 1"),
        ("plt.imshow([y, z])", "plt.imshow([z, y])", "has 2 in row 0, column 0, where 4"),
        (TWO, SWAPPED, "should be a line chart (chart 1 of 2)"),
        ("plt.plot(x, y); plt.xlabel('Day')", "plt.plot(x, y)", "has no x-axis label"),
    ],
)
def test_a_difference_is_named(reference, other, problem):
    assert problem in difference(drawn(reference), drawn(other), ALL_LABELS).problem


@pytest.mark.parametrize(
    ("reference", "other", "options"),
    [
        ("plt.plot(x, y)", "plt.plot(x, np.add(y, 0.04))", Options(tolerance=0.05)),
        ("plt.scatter(x, y)", "plt.scatter(x, np.add(y, 0.04))", Options(tolerance=0.05)),
        ("plt.bar(names, y)", "plt.bar(names[::-1], y[::-1])", Options(order="any")),
        (TWO, SWAPPED, Options(order="any")),
        ("plt.plot(x, y); plt.xlabel('Day')", "plt.plot(x, y)", Options(labels=("y",))),
    ],
)
def test_options_loosen_the_comparison(reference, other, options):
    assert difference(drawn(reference), drawn(other), ALL_LABELS)
    assert not difference(drawn(reference), drawn(other), options)


def test_every_chart_can_be_spoilt_and_sketched():
    extremes = [
        "plt.plot([0, 1], [-1e307, 1e307])",
        "plt.semilogy([0], [0])",
        "plt.stackplot(x, y)",
        "plt.subplot(projection='3d').bar(x, y)",
        "pd.Series(y, pd.to_timedelta(x, unit='h')).plot()",
    ]
    for code in [*ALIKE, *extremes]:
        plot = drawn(code)
        for each in [plot, *near(plot)]:
            shapes = [shape for chart in each.charts for shape in sketch(chart).shapes]
            assert not any("nan" in shape.path or "inf" in shape.path for shape in shapes)
        assert code in extremes or any(near(plot))


@pytest.mark.parametrize(
    ("field", "forged"),
    [(0, "<svg>"), (1, 3), (2, {"tuple": [1.0]}), (3, {"tuple": [1.0, "2", 3.0]}), (5, 1e999)],
)
def test_a_forged_series_is_refused(field, forged):
    written = json.loads(encode(drawn("plt.plot(x, y)")))
    written["plot"][1]["tuple"][0]["tuple"][0]["tuple"][field] = forged
    with pytest.raises(ValueError, match="not a value"):
        decode(json.dumps(written))
