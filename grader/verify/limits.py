"""Warns of limits under which one student's endless loop would hold up the grading."""

import math
from collections.abc import Iterator

from grader.plan.model import Plan, PlannedTest
from grader.spec.model import Limits, Part
from grader.systems.registry import BUNDLES
from grader.verify.model import Finding

_STEPS_PER_SECOND = 2_000_000  # of a loop with a few lines in it


def check_limits(plan: Plan) -> Iterator[Finding]:
    """Worked out from the limits, and not timed, so that it is the same on every machine."""
    waits: dict[str, float] = {}
    for problem in plan.assignment.problems:
        for part in problem.parts:
            if not part.manual:
                tests = plan.problems[problem.name].parts[part.id].tests
                slow = [_slow_test(part, each) for each in tests if _is_too_slow(each)]
                yield from slow or [Finding("limits", part.id, place=part.place)]
                together = max if part.all_or_nothing else sum
                waits[part.id] = together([0.0, *map(_unaccepted_wait, tests)])
    yield from _beyond_platform(waits)


def _wait(planned: PlannedTest) -> float:
    """The seconds that a runaway costs. The usual `seconds` are left out, as few ever meet them."""
    seconds = planned.test.limits.seconds
    return max(_steps(planned) / _STEPS_PER_SECOND, seconds if seconds > Limits.seconds else 0)


def _is_too_slow(planned: PlannedTest) -> bool:
    return _wait(planned) > planned.test.limits.warn_above


def _unaccepted_wait(planned: PlannedTest) -> float:
    """A long wait that the author has accepted is not warned of again in the total."""
    return _wait(planned) if _is_too_slow(planned) else min(_wait(planned), Limits.warn_above)


def _steps(planned: PlannedTest) -> int:
    return max((call.budget for call in planned.calls), default=planned.test.limits.steps)


def _slow_test(part: Part, planned: PlannedTest) -> Finding:
    test, steps, wait = planned.test, _steps(planned), _wait(planned)
    if wait == test.limits.seconds:
        detail = "Lower its `seconds`."
    elif steps == test.limits.steps:
        detail = f"A case may take {steps:,} steps. Lower `steps`."
    else:
        detail = (
            f"A case may take {steps:,} steps, since the reference takes many or the case is "
            "large. Make the case smaller, or set a lower `slowdown`."
        )
    detail += f" If right work needs so much, add `warn_above: {math.ceil(wait)}` to its `limits`."
    message = f"One student's endless loop can cost about {wait:,.0f} s in this test."
    return Finding("limits", f"{part.id}: {test.name}", "warning", message, detail, test.place)


def _beyond_platform(waits: dict[str, float]) -> Iterator[Finding]:
    total = sum(waits.values())
    allowances = {name: bundle.default_seconds for name, bundle in BUNDLES.items()}
    passed = [
        f"{seconds} s on {name.title()}" for name, seconds in allowances.items() if total > seconds
    ]
    if passed:
        message = (
            f"Code that never ends in any test can cost about {total:,.0f} s, "
            f"and a bundle has {' and '.join(passed)}."
        )
        dearest = max(waits, key=waits.__getitem__)
        detail = f"Its last tests would not be run. Lower the limits, first those of `{dearest}`."
        yield Finding("limits", "all parts together", "warning", message, detail)
