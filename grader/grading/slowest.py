"""Which hand-ins to start first, and which took the most time."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from grader.grading.judging import Timing
from grader.intake.handin import HandIn
from grader.reports.plain import one_line
from grader.reports.wording import counted

_MOST_NAMED = 3
_NOTICEABLE_SECONDS = 1.0


def slowest_first(hand_ins: Sequence[HandIn], seconds: Mapping[str, float]) -> list[HandIn]:
    """So that no core is left alone with a slow one at the end. An untimed one may be slow."""
    return sorted(hand_ins, key=lambda hand_in: -seconds.get(hand_in.receipt.id, math.inf))


def time_report(timings: Mapping[str, Timing]) -> list[str]:
    """Lines that name the slowest hand-ins and tests; none if all were quick."""
    slowest = heapq.nlargest(_MOST_NAMED, timings, key=lambda id: timings[id].seconds)
    if not slowest or timings[slowest[0]].seconds < _NOTICEABLE_SECONDS:
        return []
    total = sum(timing.seconds for timing in timings.values())
    lines = [f"Judging {counted(len(timings), 'hand-in')} took {total:,.1f} s. The slowest:"]
    for id in slowest:
        lines.append(f"  {timings[id].seconds:6.1f} s  {id}{_slowest_test(timings[id])}")

    seconds: dict[tuple[str, str], float] = defaultdict(float)
    students: Counter[tuple[str, str]] = Counter()
    for timing in timings.values():
        for part, test, spent in timing.tests:
            seconds[part, test] += spent
            students[part, test] += 1
    if seconds:
        lines.append("The tests that took the most time:")
    for part, test in heapq.nlargest(_MOST_NAMED, seconds, key=seconds.__getitem__):
        among = counted(students[part, test], "hand-in")
        lines.append(f"  {seconds[part, test]:6.1f} s  {one_line(f'{part}: {test}')} ({among})")
    return lines


def _slowest_test(timing: Timing) -> str:
    if not timing.tests:
        return ""
    part, test, seconds = max(timing.tests, key=lambda timed: timed[2])
    return f" ({seconds:.1f} s in {one_line(f'{part}: {test}')})"
