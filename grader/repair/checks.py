"""Chooses the checks by which drafts are screened."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from grader.kinds.case_kind import CaseTest
from grader.kinds.suite.suite import SuiteTest
from grader.plan.model import PlannedTest
from grader.repair.context import RepairContext
from grader.repair.draft_filter import evenly
from grader.repair.fresh_cases import HEAVIEST_CASE
from grader.repair.trials import Check, can_swap
from grader.rules.abstract_type import Abstract
from grader.spec.model import AbstractType, Part

# A draft gets far fewer steps than a test gives, or those that loop would take all the time.
_LEAST_STEPS, _SLOWDOWN, _STEPS_PER_CHARACTER = 1500, 30, 10
_GUARDS_PER_TEST = 12


def is_repairable(part: Part) -> bool:
    """False of a part that scores style, or a student's own tests."""
    if part.design.decides_tests:
        return _abstract_type(part) is not None
    return all(isinstance(test, CaseTest | SuiteTest) for test in part.tests)


def part_goals(context: RepairContext, id: str) -> list[Check]:
    goals = [check for planned in context.planned(id).tests for check in _checks(planned)]
    for planned in context.fresh(id).for_search:
        goals += [replace(check, secret=True) for check in _checks(planned)]
    return goals


def rule_goals(context: RepairContext, id: str, tests: Collection[str]) -> list[Check]:
    """These tests of a part that is about an abstract type."""
    abstract = _abstract_type(context.parts[id][1])
    chosen = [planned for planned in context.planned(id).tests if planned.test.name in tests]
    return [check for planned in chosen for check in _checks(planned, abstract)]


def guards(context: RepairContext, ids: Iterable[str]) -> list[Check]:
    """Some cases of other parts, which a repair must not break."""
    chosen = []
    for id in ids:
        abstract = _abstract_type(context.parts[id][1])
        for planned in filter(can_swap, context.planned(id).tests):
            checks = _checks(planned, abstract, any_answer=abstract is not None)
            chosen += evenly(checks, _GUARDS_PER_TEST)
    return chosen


def _checks(
    planned: PlannedTest, abstract: AbstractType | None = None, *, any_answer: bool = False
) -> list[Check]:
    """What cannot be run alone, or not quickly, is left to the proof."""
    secret = planned.test.show == "secret"
    if not isinstance(planned.test, CaseTest):
        return [Check(planned, None, 0, secret=secret)]
    if planned.continues:
        return []
    checks = []
    for case in planned.cases:
        if case.steps <= HEAVIEST_CASE:
            steps = _LEAST_STEPS + _SLOWDOWN * case.steps + _STEPS_PER_CHARACTER * case.size
            checks.append(Check(planned, case, steps, abstract, any_answer, secret))
    return checks


def _abstract_type(part: Part) -> AbstractType | None:
    return next((rule.type for rule in part.design.rules if isinstance(rule, Abstract)), None)
