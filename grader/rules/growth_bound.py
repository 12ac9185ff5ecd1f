"""A bound such as `n log n`, and whether some counts of work stay within it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.spec.wording import quoted

# Work is compared with this much added, so that luck with a small input sets no standard.
_SLACK = 10
_MARGIN = 1.5  # how far the work may outgrow the bound after the small sizes
# The ratio of work to bound is levelling off if its last rise is within the noise, or is both
# modest and clearly less than the rise before. A factor of log n too many rises evenly.
_NOISE, _MODEST_RISE, _SLOWING = 0.05, 0.2, 0.8
_MOST_USUAL_WORK, _LARGEST_USUAL_SIZE = 100_000, 4096
SMALL_SIZES = 2  # the first so many set the standard

_FACTOR = re.compile(r"(?:(sqrt)n|(log)(?:\^(\d))?n|n(?:\^(\d(?:\.\d+)?))?)")


@dataclass(frozen=True)
class Bound:
    """n to the `power`, times log n to the `log_power`."""

    text: str = "1"
    power: float = 0.0
    log_power: int = 0

    def at(self, n: int) -> float:
        return float(n**self.power * math.log2(max(n, 2)) ** self.log_power)

    def usual_sizes(self) -> tuple[int, ...]:
        """Five sizes, evenly spread up to the largest that is quick to count."""
        top = _LARGEST_USUAL_SIZE
        while self.at(top) > _MOST_USUAL_WORK and top > 32:
            top //= 2
        least = min(16, top // 16)
        return tuple(round(least * (top / least) ** (step / 4)) for step in range(5))

    def allowed(self, sizes: Sequence[int], work: Sequence[int]) -> list[int]:
        """The most work at each size, given the work at the small sizes."""
        standard = max(self._ratios(sizes, work)[:SMALL_SIZES])
        return [round(standard * _MARGIN * self.at(size)) for size in sizes]

    def holds(self, sizes: Sequence[int], work: Sequence[int]) -> bool:
        ratios = self._ratios(sizes, work)
        if ratios[-1] <= max(ratios[:SMALL_SIZES]) * _MARGIN:
            return True
        # Code that changes its method for larger inputs steps up, and then levels off.
        first, second, third = ratios[-3:]
        spacing = math.log(sizes[-1] / sizes[-2]) / math.log(sizes[-2] / sizes[-3])
        slowed = min((second - first) * spacing * _SLOWING, second * _MODEST_RISE)
        return third - second <= max(slowed, second * _NOISE)

    def _ratios(self, sizes: Sequence[int], work: Sequence[int]) -> list[float]:
        return [(done + _SLACK) / self.at(size) for size, done in zip(sizes, work, strict=False)]


def parse_bound(text: str) -> Bound:
    spelt = re.sub(r"^o\(|[\s()*·]", "", text.lower().replace("**", "^").replace("²", "^2"))
    if spelt == "1":
        return Bound()
    if not spelt or _FACTOR.sub("", spelt):
        raise ValueError(
            f"{quoted(text)} is not a bound. Write one like `1`, `log n`, `sqrt n`, `n`, "
            "`n log n` or `n^2`."
        )
    power, log_power = 0.0, 0
    for root, log, log_exponent, exponent in _FACTOR.findall(spelt):
        if log:
            log_power += int(log_exponent or 1)
        else:
            power += 0.5 if root else float(exponent or 1)
    return Bound(text, power, log_power)
