"""The names that an axis gives to its positions."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from grader.values.protocol import is_a
from grader.values.types.plots.model import number_in

_CHOSEN_TICKS = ("matplotlib.ticker.FixedLocator", "matplotlib.category.StrCategoryLocator")
_OWN_WORDS = (
    "matplotlib.ticker.FixedFormatter",
    "matplotlib.ticker.FuncFormatter",
    "matplotlib.category.StrCategoryFormatter",
)
_EXACTLY = 1e-9


class Ticks:
    def __init__(self, axis: Any) -> None:
        locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
        named: dict[float, str] = {}
        if _is_any(locator, _CHOSEN_TICKS) and _is_any(formatter, _OWN_WORDS):
            positions = [float(position) for position in locator()]
            named = dict(zip(positions, map(str, formatter.format_ticks(positions)), strict=True))
        self._named = {position: name for position, name in named.items() if name.strip()}
        self._positions = sorted(self._named)
        gaps = [right - left for left, right in pairwise(self._positions)]
        self._reach = 0.49 * min(gaps, default=1.0)

    def names_at(self, positions: Sequence[float]) -> tuple[str, ...]:
        """Of the points that lie on a named tick."""
        if not self._named:
            return ()
        names = tuple(self._name(self._nearest(position, _EXACTLY)) for position in positions)
        return names if any(names) else ()

    def beside(self, positions: Sequence[float]) -> tuple[tuple[float, ...], tuple[str, ...]]:
        """Bars and boxes stand around their ticks. Gives those, if each has one of its own."""
        ticks = [self._nearest(position, self._reach) for position in positions]
        found = tuple(tick for tick in ticks if tick is not None)
        if len(set(found)) < len(positions):
            return (), ()
        names = tuple(map(self._name, found))
        return found, names if any(names) else ()

    def names_within(self, centres: Sequence[float], width: float) -> tuple[str, ...]:
        """Of the ticks that bars reach from further away, if there is just one for each bar."""
        if len(centres) != len(self._positions):
            return ()
        ticks = dict(zip(sorted(centres), self._positions, strict=True))
        if any(abs(centre - tick) > width / 2 + _EXACTLY for centre, tick in ticks.items()):
            return ()
        names = tuple(self._name(ticks[centre]) for centre in centres)
        return names if any(names) else ()

    def _nearest(self, position: float, reach: float) -> float | None:
        index = bisect_left(self._positions, position - reach)
        if index < len(self._positions) and self._positions[index] <= position + reach:
            return self._positions[index]
        return None

    def _name(self, tick: float | None) -> str:
        if tick is None or number_in(self._named[tick]) == tick:
            return ""
        return self._named[tick]


def _is_any(value: object, classes: Sequence[str]) -> bool:
    return any(is_a(type(value), name) for name in classes)
