"""A student's work beside the allowed curve, as a chart with both axes in powers of ten."""

import math
from dataclasses import dataclass
from typing import ClassVar

from grader.findings import GrowthChart

Point = tuple[int, int]

_LEFT, _RIGHT, _TOP, _BOTTOM = 74, 400, 14, 190
_MOST_LEVELS = 5


@dataclass(frozen=True)
class GrowthEvidence:
    template: ClassVar[str] = "growth.html"

    bound: str
    stopped: bool  # at the last point
    rows: tuple[tuple[str, str, str], ...]  # a size, the work done, and the work allowed
    done: tuple[Point, ...]
    allowed: tuple[Point, ...]
    sizes: tuple[tuple[int, str], ...]  # the labels of the horizontal axis, each with its x
    levels: tuple[tuple[int, str], ...]  # and of the vertical one, each with its y


def growth_evidence(chart: GrowthChart) -> GrowthEvidence:
    sizes = [math.log10(size) for size, _, _ in chart.points]
    amounts = [math.log10(max(amount, 1)) for point in chart.points for amount in point[1:]]
    low, high = math.floor(min(amounts)), math.floor(max(amounts)) + 1

    def x(size: int) -> int:
        share = (math.log10(size) - sizes[0]) / (sizes[-1] - sizes[0] or 1)
        return round(_LEFT + share * (_RIGHT - _LEFT))

    def y(amount: int) -> int:
        share = (math.log10(max(amount, 1)) - low) / (high - low)
        return round(_BOTTOM - share * (_BOTTOM - _TOP))

    rows = [(f"{size:,}", f"{done:,}", f"{allowed:,}") for size, done, allowed in chart.points]
    if chart.stopped:
        rows[-1] = rows[-1][0], f"over {rows[-1][1]}", rows[-1][2]
    powers = range(low, high + 1, (high - low) // _MOST_LEVELS + 1)
    return GrowthEvidence(
        chart.bound,
        chart.stopped,
        tuple(rows),
        done=tuple((x(size), y(done)) for size, done, _ in chart.points),
        allowed=tuple((x(size), y(allowed)) for size, _, allowed in chart.points),
        sizes=tuple((x(size), f"{size:,}") for size, _, _ in chart.points),
        levels=tuple((y(10**power), f"{10**power:,}") for power in powers),
    )
