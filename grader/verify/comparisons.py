"""Finds tests whose expected values leave open how they should be compared."""

import re
from collections.abc import Iterator
from typing import Any

from grader.kinds.case_kind import CaseTest
from grader.plan.display import clipped
from grader.plan.model import PlannedTest
from grader.values.nested_values import outermost_objects, walk
from grader.values.types.objects import attributes_of
from grader.values.types.scalars import NOISE, is_zero_but_for_rounding
from grader.verify.context import VerifyContext
from grader.verify.model import Finding

_CASES = 200
_CHOOSE = (
    "Add `objects: attributes` if the assignment names the attributes, "
    "or `objects: repr` if it leaves them to the student."
)
_GIVE_TOLERANCE = (
    "If it is only what rounding left of zero, add `tolerance: 1e-12`. "
    "If it is meant, add a `tolerance` that is far smaller than it."
)


def check_comparisons(context: VerifyContext, id: str) -> Iterator[Finding]:
    for planned in context.planned(id).tests:
        test = planned.test
        if not isinstance(test, CaseTest) or test.check:
            continue
        values = list(_compared_values(planned))
        doubts = []
        if test.objects == "either":
            doubts.append((_judged_two_ways(values), _CHOOSE))
        if not test.tolerance:
            doubts.append((_tiny_float(values), _GIVE_TOLERANCE))
        for message, advice in doubts:
            if message:
                subject = f"{id}: {test.name}"
                yield Finding("fairness", subject, "warning", message, advice, test.place)


def _compared_values(planned: PlannedTest) -> Iterator[Any]:
    for case in planned.cases[:_CASES]:
        for statement, effect in zip(planned.statements, case.expected_effects(), strict=False):
            if statement.compare != "output" and not statement.as_repr:
                yield effect.value


def _judged_two_ways(values: list[Any]) -> str:
    for instance in outermost_objects(values):
        text, names = instance._text, attributes_of(instance)
        # A repr like a dataclass's names the attributes, so the two ways agree.
        if text and not all(re.search(rf"\b{re.escape(name)}=", text) for name in names):
            return f"`{clipped(text, 60)}` can pass by its attributes or by its repr."
    return ""


def _tiny_float(values: list[Any]) -> str:
    for part in walk(values):
        if type(part) is float and abs(part) < NOISE and not is_zero_but_for_rounding(part):
            return f"The reference gives {part!r}, for which 0.0 is marked wrong."
    return ""
