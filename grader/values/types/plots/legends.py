"""Names series from the legend, where they have no labels of their own."""

import sys
from typing import Any

from grader.values.protocol import is_a
from grader.values.types.plots.bars import bar_containers_of, shadings_of
from grader.values.types.plots.model import BARS, Series


def named_by_legend(series: list[Series], axes: Any, legends: list[Any]) -> list[Series]:
    """`legend(["a", "b"])` and seaborn name the series, and leave their labels alone."""
    names = legend_texts(legends)
    if not (series and names) or any(each.name for each in series):
        return series
    by_place = _names_by_colour(_artists_of(series, axes), legends)
    if not by_place and len(names) == len(series):
        by_place = dict(enumerate(names))
    return [each._replace(name=by_place.get(place, "")) for place, each in enumerate(series)]


def legend_texts(legends: list[Any]) -> tuple[str, ...]:
    return tuple(text.get_text() for legend in legends for text in legend.get_texts())


def _artists_of(series: list[Series], axes: Any) -> list[Any]:
    """One for each series, or none where that cannot be told."""
    artists = []
    if all(each.kind == "line" for each in series):
        artists = [line for line in axes.lines if len(line.get_xydata())]
    elif all(each.kind in BARS for each in series):
        artists = [bars[0] for bars in bar_containers_of(axes)] or shadings_of(axes)
    return artists if len(artists) == len(series) else []


def _names_by_colour(artists: list[Any], legends: list[Any]) -> dict[int, str]:
    """As a reader would match them, since seaborn draws last first. Empty unless all match."""
    unnamed = dict(enumerate(map(_colour, artists)))
    handles = [handle for legend in legends for handle in getattr(legend, "legend_handles", ())]
    names = {}
    for name, colour in zip(legend_texts(legends), map(_colour, handles), strict=False):
        place = next((place for place in unnamed if unnamed[place] == colour), None)
        if colour is None or place is None:
            return {}
        names[place] = name
        del unnamed[place]
    return names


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
