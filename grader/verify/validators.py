"""Feeds each `check` wrong answers, to see that it can refuse them and does not crash."""

import ast
from collections.abc import Iterator
from itertools import islice
from typing import Any

from grader.kinds.case_kind import case_test
from grader.plan.case import Case
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest
from grader.plan.support import BrokenValidator
from grader.runner.messages import Effect
from grader.spec.names import names_in
from grader.values.display import literal
from grader.values.spoil import near, near_output
from grader.verify.context import VerifyContext
from grader.verify.model import Finding, State
from grader.verify.scripts import wrong_runs

_CASES = 6
_DAMAGES_PER_CASE = 30
_GARBAGE: list[object] = [None, True, 0, -1, 0.5, "", "junk", [], [None], [[]], (), {}, {"junk": 0}]
_GARBAGE_OUTPUT = ("", "\n", "garbage\n", "0\n")


def check_validators(context: VerifyContext, id: str) -> Iterator[Finding]:
    for test, planned in context.case_tests(id):
        if test.check:
            state, message, detail = _examine(context, planned, context.parts[id][1].functions)
            subject = f"{id}: {planned.test.name}"
            yield Finding("validators", subject, state, message, detail, planned.test.place)


def _examine(
    context: VerifyContext, planned: PlannedTest, functions: tuple[str, ...]
) -> tuple[State, str, str]:
    answered = [case for case in planned.cases if not _must_raise(planned, case)]
    refused_near = refused_garbage = False
    accepted = ""
    for case in answered[:: len(answered) // _CASES + 1]:
        right = case.expected_effects()[0]._replace(raised=None)
        for wrong, is_near in _wrong_answers(planned, right, functions):
            try:
                miss = case_test(planned.test).examine(planned, case, [wrong], context.support)
                refused = miss is not None
            except BrokenValidator as error:
                detail = (
                    f"{_shown(planned, case, right, wrong)}\n"
                    "A student who answered so would get no score. Make `check` refuse it."
                )
                return "failed", f"`check` crashes with {error.crash or error}.", detail
            refused_near |= refused and is_near
            refused_garbage |= refused and not is_near
            if is_near and not (refused or accepted):
                accepted = _shown(planned, case, right, wrong)
    if answered and not (refused_near or refused_garbage):
        advice = "Make it give False, or a sentence, for a wrong answer."
        return "failed", "`check` never refuses.", f"{accepted}\n{advice}".strip()
    if accepted and not refused_near and planned.test.weight:
        advice = "Make it look at what the answer holds, and not just at its type."
        return "warning", "`check` refuses garbage, but no near miss.", f"{accepted}\n{advice}"
    return "passed", "", ""


def _must_raise(planned: PlannedTest, case: Case) -> bool:
    return bool(case_test(planned.test).wanted_error(0) and case.expected_effects()[0].raised)


def _wrong_answers(
    planned: PlannedTest, right: Effect, functions: tuple[str, ...]
) -> Iterator[tuple[Effect, bool]]:
    """Each with whether it is a near miss, and not garbage."""
    read = names_in(f"({case_test(planned.test).check}\n)")
    if "output" in read:
        for output in islice(near_output(right.output), _DAMAGES_PER_CASE):
            yield right._replace(output=output), True
        yield from ((right._replace(output=output), False) for output in _GARBAGE_OUTPUT)
    if planned.test.script:
        yield from wrong_runs(right, read)
    elif "result" in read or "output" not in read:
        call = ast.parse(planned.statements[0].source.strip(), mode="eval").body
        for value, is_near in _wrong_values(call, right.value, functions):
            yield right._replace(value=value), is_near


def _wrong_values(
    call: ast.expr, value: Any, functions: tuple[str, ...]
) -> Iterator[tuple[Any, bool]]:
    """What the call itself builds, like the pair in `(f(x), x)`, no student can get wrong."""
    makers = _item_makers(call, value, functions)
    if not makers:
        yield from ((wrong, True) for wrong in islice(near(value), _DAMAGES_PER_CASE))
        yield from ((wrong, False) for wrong in _GARBAGE)
    for key, maker in makers.items():
        for item, is_near in _wrong_values(maker, value[key], functions):
            if isinstance(value, dict):
                yield value | {key: item}, is_near
            else:
                yield type(value)([*value[:key], item, *value[key + 1 :]]), is_near


def _item_makers(call: ast.expr, value: Any, functions: tuple[str, ...]) -> dict[Any, ast.expr]:
    """Where the call builds a collection: the expression behind some of its items, by key."""
    if isinstance(call, ast.Tuple | ast.List) and value and len(call.elts) == len(value):
        return dict(enumerate(call.elts))
    if isinstance(call, ast.Dict) and value and len(call.values) == len(value):
        return dict(zip(value, call.values, strict=True))
    if isinstance(call, ast.ListComp | ast.DictComp) and value:
        read = (node for loop in call.generators for node in ast.walk(loop))
        if any(isinstance(node, ast.Name) and node.id in functions for node in read):
            return {}
        if isinstance(call, ast.DictComp):
            return dict.fromkeys(islice(value, 2), call.value)
        return dict.fromkeys((0, len(value) - 1), call.elt)
    return {}


def _shown(planned: PlannedTest, case: Case, right: Effect, wrong: Effect) -> str:
    answer = (
        f"the output {clipped(repr(wrong.output))}"
        if wrong.output != right.output
        else f"the result {clipped(literal(wrong.value))}"
    )
    return f"It was given {answer} for {clipped(call_text(planned.statements[0].source, case))}."
