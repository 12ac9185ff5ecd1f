"""Names series from the legend, where they have no labels of their own."""

import sys
from typing import Any

from grader.values.protocol import is_a
from grader.values.types.plots.bars import shadings_of
from grader.values.types.plots.model import Series

_BARS = "matplotlib.container.BarContainer"


def named_by_legend(series: list[Series], axes: Any, legends: list[Any]) -> list[Series]:
    """`legend(["a", "b"])` and seaborn name the series in order, and leave their labels alone."""
    names = legend_texts(legends)
    if not series or len(names) != len(series) or any(each.name for each in series):
        return series
    if _is_drawn_last_first(axes, legends[0]):
        names = names[::-1]
    return [each._replace(name=name) for each, name in zip(series, names, strict=True)]


def legend_texts(legends: list[Any]) -> tuple[str, ...]:
    return tuple(text.get_text() for legend in legends for text in legend.get_texts())


def _is_drawn_last_first(axes: Any, legend: Any) -> bool:
    """seaborn draws its distributions so. Only their colours tie them to the legend."""
    first_bars = [bars[0] for bars in axes.containers if is_a(type(bars), _BARS) and len(bars)]
    drawn = [_colour(artist) for artist in first_bars or shadings_of(axes) or axes.lines]
    listed = [_colour(handle) for handle in getattr(legend, "legend_handles", ())]
    if None in listed or listed == drawn[: len(listed)]:
        return False
    return listed[::-1] == drawn[: len(listed)]


def _colour(artist: Any) -> tuple[float, ...] | None:
    if is_a(type(artist), "matplotlib.lines.Line2D"):
        colours = [artist.get_color()]
    elif hasattr(artist, "get_facecolor"):
        colours = [artist.get_facecolor(), artist.get_edgecolor()]
    else:
        return None
    to_rgba_array = sys.modules["matplotlib.colors"].to_rgba_array
    for colour in colours:
        for *channels, opacity in to_rgba_array(colour).tolist():
            if opacity:
                return tuple(channels)
    return None
