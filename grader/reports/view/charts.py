"""The figures behind the class page's charts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.reports.rows import Row
from grader.reports.wording import counted
from grader.spec.model import AssignmentSpec

_MOST_BARS = 12


@dataclass(frozen=True)
class Bar:
    low: int
    students: int
    label: str


@dataclass(frozen=True)
class PassRate:
    part: str
    bonus: bool
    passes: int
    percent: int


def histogram(scores: Sequence[Fraction], maximum: Fraction) -> tuple[Bar, ...]:
    top = max(map(float, [maximum, *scores]))
    step = _step(top)
    counts = Counter(score // step for score in scores)
    bars = []
    for index in range(int(top // step) + 1):
        count, low = counts[index], index * step
        label = f"{low} to under {low + step} points: {counted(count, 'student')}"
        bars.append(Bar(low, count, label))
    return tuple(bars)


def pass_rates(assignment: AssignmentSpec, graded: Sequence[Row]) -> tuple[PassRate, ...]:
    passes = Counter(part for row in graded for part in row.correct)
    return tuple(
        PassRate(part.id, part.bonus, passes[part.id], _percent(passes[part.id], len(graded)))
        for part in assignment.parts
        if not part.manual
    )


def _step(top: float) -> int:
    """The smallest round width that covers the scores in few enough bars."""
    least = max(top / _MOST_BARS, 1)
    magnitude: int = 10 ** math.floor(math.log10(least))
    return next(magnitude * size for size in (1, 2, 5, 10) if magnitude * size >= least)


def _percent(count: int, whole: int) -> int:
    """Only none is 0%, and only all is 100%."""
    if count in (0, whole):
        return 100 if count else 0
    return min(max(round(100 * count / whole), 1), 99)
