"""Bars, drawn as SVG because the pages allow no inline styles. Each has its figures in text."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from grader.reports.markup import Html, tag
from grader.reports.wording import counted

_MOST_BINS = 12


def meter(value: Fraction | int, whole: Fraction | int, pending: Fraction | int = 0) -> Html:
    """A bar that is filled to `value`, and faintly for `pending` more."""
    return tag(
        "svg.meter",
        tag("rect.pending", width=_share(value + pending, whole), height="100%") if pending else "",
        tag("rect", width=_share(value, whole), height="100%"),
        aria_hidden="true",
    )


def histogram(scores: Sequence[Fraction], maximum: Fraction) -> Html:
    """A list of score ranges and counts to a screen reader, and columns to the eye."""
    top = max(map(float, [maximum, *scores]))
    step = _step(top)
    counts = Counter(score // step for score in scores)
    tallest = max(counts.values(), default=0)
    columns = []
    for index in range(int(top // step) + 1):
        count, low = counts[index], index * step
        label = f"{low} to under {low + step} points: {counted(count, 'student')}"
        rest = _share(tallest - count, tallest)
        bar = tag(
            "svg",
            tag("rect", y=rest, width="100%", height=_share(count, tallest)),
            tag("text", f"{count:,}", x="50%", y=rest, dy=-5) if count else "",
        )
        drawn = tag("div", bar, tag("span", str(low)), aria_hidden="true", title=label)
        columns.append(tag("li", tag("span.spoken", label), drawn))
    return tag("ol.histogram", columns)


def _step(top: float) -> int:
    """The smallest round width that covers the scores in few enough bins."""
    least = max(top / _MOST_BINS, 1)
    magnitude: int = 10 ** math.floor(math.log10(least))
    return next(magnitude * size for size in (1, 2, 5, 10) if magnitude * size >= least)


def _share(value: Fraction | int, whole: Fraction | int) -> str:
    return f"{min(max(float(value) / float(whole), 0), 1) if whole else 0:.1%}"
