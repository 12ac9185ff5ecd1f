"""Warns where a verdict rests on something that the spec does not say."""

from collections.abc import Iterator
from dataclasses import replace

from grader.kinds.case_kind import CaseTest
from grader.kinds.planning import Planning
from grader.kinds.protocol import kind_of
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest
from grader.rules.protocol import rules_of
from grader.runner.requests import Batch
from grader.verify.context import VerifyContext
from grader.verify.model import Finding

_OTHER_SEEDS = (1, 2)


def check_fairness(context: VerifyContext, id: str) -> Iterator[Finding]:
    _, part = context.parts[id]
    checks = (_own_cautions, _dependence_on_order, _dependence_on_seed)
    warnings = [finding for check in checks for finding in check(context, id)]
    yield from warnings
    remarks = " ".join(remark for test in part.tests for remark in kind_of(test).remarks())
    if remarks or not warnings:
        yield Finding("fairness", id, message=remarks, place=part.place)


def _own_cautions(context: VerifyContext, id: str) -> Iterator[Finding]:
    (problem, part), planned = context.parts[id], context.planned(id)
    planning = Planning(problem, part, context.plan.materials, context.reference, context.support)
    for each in planned.tests:
        for caution in kind_of(each.test).cautions(each, planning):
            yield _warning(id, each, caution)
    for rule in rules_of(part.design):
        for caution in rule.cautions(planned):
            yield Finding("fairness", id, "warning", caution, place=part.place)


def _dependence_on_order(context: VerifyContext, id: str) -> Iterator[Finding]:
    """Runs the part's tests the other way: each on its own, or each after those before it."""
    tests = context.case_tests(id)
    in_sequence = any(planned.continues for _, planned in tests)
    for index, (test, planned) in enumerate(tests if len(tests) > 1 else ()):
        batch = replace(test.batch(planned), continues=index > 0 and not in_sequence)
        call = _first_difference(context, id, test, planned, batch)
        if call and in_sequence:
            message = f"`{call}` needs what an earlier test left behind."
            detail = (
                "So this part's tests share one loaded module, and a failure in one may fail the "
                "next. Give each test its own set-up, and each will start clean."
            )
            yield _warning(id, planned, message, detail)
        elif call:
            message = f"The reference gives another answer for `{call}` after the earlier tests."
            detail = (
                "Each test starts clean. If this one is meant to follow them, join them in one "
                "transcript. If not, say so by giving it a `setup`, even `setup: pass`."
            )
            if not test.setup:
                yield _warning(id, planned, message, detail)


def _dependence_on_seed(context: VerifyContext, id: str) -> Iterator[Finding]:
    for test, planned in context.case_tests(id):
        for seed in () if planned.continues else _OTHER_SEEDS:
            batch = replace(test.batch(planned), name=f"{test.name}/{seed}")
            if call := _first_difference(context, id, test, planned, batch, seed):
                message = f"The expected answer of `{call}` depends on the random seed."
                detail = (
                    "A right solution may draw its numbers in another way, and would fail. "
                    "Use a `check` that every right answer passes."
                )
                yield _warning(id, planned, message, detail)
                break


def _first_difference(
    context: VerifyContext,
    id: str,
    test: CaseTest,
    planned: PlannedTest,
    batch: Batch,
    seed: int = 0,
) -> str:
    """The first call that the reference itself fails when it is run in this way."""
    solved = context.reference.solve(context.parts[id][0], planned.cases, batch, seed=seed)
    for case, (_, result) in zip(planned.cases, solved, strict=False):
        if miss := test.mismatch(planned, case, result, context.support):
            return clipped(call_text(planned.statements[miss.statement].source, case), 80)
    return ""


def _warning(id: str, planned: PlannedTest, message: str, detail: str = "") -> Finding:
    test = planned.test
    return Finding("fairness", f"{id}: {test.name}", "warning", message, detail, test.place)
