"""Steps, pieces and bars at an edge match what shows the same data, and nothing else."""

import json

import pytest

from grader.values.codec import decode, encode
from grader.values.compare import Options, difference
from tests.values.test_plots import drawn

pytestmark = pytest.mark.filterwarnings("ignore")  # the libraries' own, of one another

LEGEND = Options(labels=("legend",))
BINNED = "n, e = np.histogram(sample, 5); w = e[1] - e[0]; "
DICE = "d = [1, 2, 2, 3, 3, 3]; "
LONG = "u, v = [1, 2, 3, 4, 5], [4, 9, 5, 6, 2]\n"
EACH = "for i in range(4): plt.plot(u[i:i + 2], v[i:i + 2])"
CROSSING = "plt.plot(x, [1, 2, 4]); plt.plot(x, [5, 2, 1])"
PERIODS = "plt.plot(x[:2], y[:2], label='p'); plt.plot(x[1:], y[1:], label='q'); plt.legend()"
HUES = "x=x + y, hue=list('pppqqq'), bins=[0, 3, 6, 9]"
SWAPPED_HUES = HUES.replace("x + y", "y + x")
TWO_HISTOGRAMS = "plt.hist([x, y], [0, 3, 6, 9], label=['p', 'q']"
TWO_LINES = "plt.plot(x, y, label='p'); plt.plot(x, z, label='q'); plt.legend()"
AT = "at = np.arange(3); "

# In each group, any drawing may be the reference for any other.
ALIKE = {
    "histogram": [
        "plt.hist(sample, 5)",
        "sns.histplot(sample, bins=5, element='step')",
        "sns.histplot(sample, bins=5, element='step', fill=False)",
    ],
    "lying histogram": [
        "plt.hist(sample, 5, orientation='horizontal')",
        "sns.histplot(y=sample, bins=5, element='step')",
        "sns.histplot(y=sample, bins=5, element='step', fill=False)",
    ],
    "histograms": [
        TWO_HISTOGRAMS + "); plt.legend()",
        f"sns.histplot({HUES})",
        f"sns.histplot({HUES}, element='step')",
        f"sns.histplot({HUES}, element='step', fill=False)",
    ],
    "stacked histograms": [
        TWO_HISTOGRAMS + ", stacked=True); plt.legend()",
        f"sns.histplot({HUES}, element='step', multiple='stack')",
    ],
    "steps": [
        "plt.step(x, y, where='post')",
        "sns.lineplot(x=x, y=y, drawstyle='steps-post')",
        "plt.plot([1, 2, 2, 3, 3], [4, 4, 9, 9, 5])",
        "plt.hlines(y[:2], x[:2], x[1:]); plt.vlines(x[1:], y[:2], y[1:])",
    ],
    "cumulative shares": [
        "sns.ecdfplot(sample)",
        "plt.ecdf(sample)",
        "plt.step(sample, np.arange(1, 11) / 10, where='post')",
    ],
    "line": [
        LONG + "plt.plot(u, v)",
        LONG + EACH,
        LONG + "plt.plot(u[2:], v[2:], 'r'); plt.plot(u[2::-1], v[2::-1], 'b')",
        LONG + "plt.plot(u[:4], v[:4]); plt.plot(u[2:], v[2:])",
        LONG + "s = pd.Series(v, u); s[:3].plot(); sns.lineplot(s[2:])",
    ],
    "line over names": [
        "plt.plot(names, y)",
        "plt.plot(names[:2], y[:2]); plt.plot(names[1:], y[1:])",
    ],
    "line over dates": [
        "plt.plot(months, y)",
        "plt.plot(months[:2], y[:2]); plt.plot(months[1:], y[1:])",
    ],
    "line with a gap": [
        LONG + "plt.plot(u, [4, 9, np.nan, 7, 2])",
        "plt.plot([1, 2], [4, 9]); plt.plot([4, 5], [7, 2])",
    ],
    "lines that cross": [
        CROSSING,
        "for i in (0, 1):\n for v in [1, 2, 4], [5, 2, 1]: plt.plot(x[i:i + 2], v[i:i + 2])",
    ],
    "dots": ["plt.scatter(x, y)", "for pair in zip(x, y): plt.plot(*pair, marker='o')"],
    "bars": [
        "plt.bar(x, y)",
        "plt.bar(x, y, align='edge')",
        "plt.bar(x, y, 0.5, align='edge')",
        "pd.Series(y, x).plot.bar(align='edge')",
    ],
    "lying bars": ["plt.barh(x, y)", "plt.barh(x, y, align='edge')"],
    "bars over dates": ["plt.bar(months, y, 20)", "plt.bar(months, y, 20, align='edge')"],
    "named bars": [
        "plt.bar(names, y)",
        "plt.bar(names, y, align='edge')",
        "plt.bar(names, y, 1, align='edge')",
    ],
    "grouped bars": [
        AT + "plt.bar(at - 0.2, y, 0.4); plt.bar(at + 0.2, z, 0.4)",
        AT + "plt.bar(at, y, 0.4, align='edge'); plt.bar(at + 0.4, z, 0.4, align='edge')",
        AT + "plt.bar(at, y, 0.4); plt.bar(at + 0.4, z, 0.4)",
    ],
    "named groups": [
        "pd.DataFrame({'p': y, 'q': z, 'r': x}, names).plot.bar(legend=False)",
        AT
        + "[plt.bar(at + i / 4, v, 0.25) for i, v in enumerate([y, z, x])]; plt.xticks(at, names)",
    ],
    "stacked bars": [
        "plt.bar(x, y); plt.bar(x, z, bottom=y)",
        "plt.bar(x, y, align='edge'); plt.bar(x, z, bottom=y, align='edge')",
    ],
}


@pytest.mark.parametrize("chart", ALIKE)
def test_each_way_matches_every_other(chart):
    for reference in ALIKE[chart]:
        for other in ALIKE[chart]:
            found = difference(drawn(reference), drawn(other), LEGEND)
            assert found is None, (reference, other, found.problem)


@pytest.mark.parametrize(
    "outline",
    [
        "plt.step(e, [*n, 0], where='post')",
        "plt.step(e, [0, *n])",
        "plt.plot(np.repeat(e, 2), [0, *np.repeat(n, 2), 0])",
    ],
)
def test_an_outline_may_go_down_to_zero(outline):
    for reference in ALIKE["histogram"]:
        assert difference(drawn(reference), drawn(BINNED + outline), LEGEND) is None, reference


def test_the_colours_of_shading_do_not_name_lines():
    shaded = (
        "plt.plot(x, y, 'g'); plt.plot(x, z, 'r'); plt.fill_between(x, z, color='r');"
        "plt.fill_between(x, y, color='g'); plt.legend(['p', 'q'])"
    )
    assert difference(drawn(TWO_LINES), drawn(shaded), LEGEND) is None


@pytest.mark.parametrize("chart", ALIKE)
def test_no_way_matches_another_chart(chart):
    others = [code for name, codes in ALIKE.items() if name != chart for code in codes]
    for reference in ALIKE[chart]:
        matching = [
            code for code in others if not difference(drawn(reference), drawn(code), Options())
        ]
        assert not matching, reference


@pytest.mark.parametrize(
    ("reference", "other"),
    [
        ("plt.hist(sample, 5)", BINNED + "plt.step(e[:-1] + w / 2, n, where='mid')"),
        ("plt.hist(sample, 5)", BINNED + "plt.bar(e[:-1], n, 0.9 * w, align='edge')"),
        ("plt.plot(x, y)", "for i in x: plt.plot(x[:i], y[:i])"),
        ("plt.plot(x, y)", PERIODS),
        ("plt.step(x, y)", "plt.step(x, y); plt.fill_between(x, y, step='pre')"),
        ("plt.step(x, y); plt.fill_between(x, y, step='pre')", "plt.step(x, y)"),
        ("plt.bar(x, y)", "plt.bar(x, y, 1, align='edge')"),
        ("plt.bar(x, y)", "plt.bar(x, y, -0.8, align='edge')"),
        ("plt.bar(x, y, 1)", "plt.bar(x, y, 1, align='edge')"),
        ("plt.bar([1], [4])", "plt.bar([1], [4], align='edge')"),
        (DICE + "plt.hist(d, range(1, 5))", "plt.bar(x, x)"),
        (DICE + "plt.hist(d, range(1, 5))", DICE + "sns.countplot(x=d)"),
    ],
)
def test_right_work_matches_this_reference(reference, other):
    assert difference(drawn(reference), drawn(other), Options()) is None


@pytest.mark.parametrize(
    ("reference", "other", "problem"),
    [
        ("plt.hist(sample, 5)", "sns.histplot(sample, bins=4, element='step')", "has 4 bars"),
        (
            "plt.hist(sample, 5)",
            "sns.histplot(sample[1:] + [1, 1], bins=5, element='step', fill=False)",
            "has a bar of 8",
        ),
        ("plt.hist(sample, 5)", "sns.histplot(sample, bins=5, element='poly')", "another kind"),
        ("plt.hist(sample, 5)", BINNED + "plt.step(e[:-1], n, where='post')", "is a line chart"),
        ("plt.hist(sample, 5)", BINNED + "plt.plot(e[:-1] + w / 2, n)", "is a line chart"),
        ("plt.hist(sample, 5)", BINNED + "plt.bar(e[:-1], n, w)", "has bins from -1.9"),
        ("plt.hist(sample, 5)", BINNED + "plt.bar(e[:-1], n)", "is a bar chart"),
        ("plt.hist(sample, 5)", BINNED + "plt.bar(e[:-1] + w / 2, n, w, align='edge')", "has bins"),
        (
            "plt.hist([1, 30], 5)",
            "n, e = np.histogram([1, 30], 5); plt.bar(e[:-1], n, 5.8)",
            "has bins",
        ),
        (DICE + "plt.hist(d, range(1, 5))", "plt.bar(x, x, 1)", "has bins from 0.5"),
        ("plt.hist(x, [0, 10])", "plt.hist(x, [0, 5])", "has a bar for 2.5"),
        ("sns.histplot(sample, element='step'); plt.axvline(3)", "plt.axvline(3)", "a histogram"),
        (
            TWO_HISTOGRAMS + "); plt.legend()",
            f"sns.histplot({SWAPPED_HUES}, element='step')",
            "to the wrong data",
        ),
        (TWO_HISTOGRAMS + "); plt.legend()", f"sns.histplot({SWAPPED_HUES})", "to the wrong data"),
        ("plt.plot(x, y)", "plt.plot(x, y); sns.histplot(z, element='step')", "a histogram"),
        ("plt.bar(x, y)", "plt.step(x, y, where='mid')", "is a line chart"),
        ("plt.plot([1, 2, 2, 3, 3], [4, 4, 9, 9, 5])", "plt.step(x, y)", "has"),
        ("plt.step(x, [2, 1, 0], where='post')", "plt.step(x, [2, 1, 1], where='post')", "has"),
        ("plt.step(x, [0, 2, 5])", "plt.step(x, [2, 2, 5])", "has"),
        (
            TWO_LINES,
            "for i in 0, 1:\n"
            " plt.plot(x[i:i + 2], y[i:i + 2], 'r'); plt.plot(x[i:i + 2], z[i:i + 2], 'b')\n"
            "plt.legend(['q', 'p'])",
            "to the wrong data",
        ),
        (TWO_LINES, "plt.plot(x, y, x, z, x, z); plt.legend(['q', 'p'])", "to the wrong data"),
        ("plt.ecdf(sample)", "sns.ecdfplot(sample[1:])", "has 9 points"),
        (LONG + "plt.plot(u, v)", LONG + "v[2] = 7\n" + EACH, "has y = 7 at x = 3, where 5"),
        (LONG + "plt.plot(u, v)", LONG + EACH.replace("(4)", "(3)"), "has 4 points, but should"),
        (
            LONG + "plt.plot(u, v)",
            LONG + "plt.plot(u[:2], v[:2]); plt.plot(u[2:], v[2:])",
            "2 lines",
        ),
        ("plt.plot(x, y)", "plt.plot(x, y); plt.plot([1, 3], [4, 5])", "has 2 lines"),
        ("plt.plot(x, y); plt.plot(x[:2], y[:2], lw=5)", "plt.plot(x, y)", "has 1 line"),
        (CROSSING, "plt.plot(x, [1, 2, 1]); plt.plot(x, [5, 2, 4])", "has y = 1 at x = 3"),
        (PERIODS, "plt.plot(x, y)", "has 1 line, but should have 2"),
        (
            PERIODS,
            "plt.plot(x[:2], y[:2]); plt.plot(x[1:], y[1:]); plt.legend(['q', 'p'])",
            "to the wrong data",
        ),
        ("plt.scatter(x, y)", "for pair in zip(x, y): plt.plot(*pair)", "is a line chart"),
        ("plt.bar(x, y)", "plt.bar(x, z, align='edge')", "has a bar of 2 for 1, where 4"),
        ("plt.bar(x, y)", "plt.bar(range(3), y, align='edge')", "has a bar for 0.4"),
        ("plt.bar(x, y)", "plt.bar(range(3), y, 1, align='edge')", "is a histogram"),
        ("plt.bar(x, y, align='edge')", "plt.bar([2, 3, 4], y)", "has a bar for 2"),
        ("plt.bar(names, y)", "plt.bar(names[::-1], y, 1, align='edge')", "has a bar of 5 for `a`"),
    ],
)
def test_other_data_still_differs(reference, other, problem):
    assert problem in difference(drawn(reference), drawn(other), LEGEND).problem


@pytest.mark.parametrize(
    ("field", "forged"),
    [(6, "wavy"), (7, {"tuple": [3]}), (7, {"tuple": [2, 1]}), (7, 1), (8, {"tuple": ["a"]})],
)
def test_a_forged_detail_is_refused(field, forged):
    written = json.loads(encode(drawn("plt.step(x, y, where='post')")))
    written["plot"][1]["tuple"][0]["tuple"][0]["tuple"][field] = forged
    with pytest.raises(ValueError, match="not a value"):
        decode(json.dumps(written))
