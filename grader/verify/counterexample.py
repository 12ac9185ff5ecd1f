"""Looks beyond the tests for an input on which a mutant differs from the reference.

The search is bounded by counts and not by time, so it ends alike on every run.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from grader.errors import SpecError
from grader.kinds.case_kind import CaseTest, case_test
from grader.kinds.part_under_test import PartUnderTest
from grader.kinds.reruns import Reruns
from grader.plan.case import Case
from grader.plan.display import call_text, clipped
from grader.plan.model import PartPlan, PlannedTest
from grader.plan.support import BrokenValidator, SupportFault
from grader.plan.verdict import Mismatch
from grader.planner.build import build_plan
from grader.runner.messages import Effect
from grader.runner.session import Session
from grader.spec.model import Design, Problem
from grader.values.codec import encode
from grader.values.display import literal
from grader.values.spoil import interleaved, near
from grader.verify.context import Changed, TrialContext
from grader.verify.input_traits import broken, shared_traits
from grader.verify.scripts import differing_runs

_SEEDS = 3
_NEARBY_PER_TEST = 300
_STEPS_PER_TEST = 2_000_000  # of the reference, over all nearby inputs
_AT_ONCE = 50
_TRIES_PER_INPUT = 10


@dataclass(frozen=True)
class Counterexample:
    test: CaseTest  # the one that it belongs in
    evidence: str
    doubts: list[str]  # what is true of all the test's cases, but not of this one


def find_counterexample(
    context: TrialContext, changed: Changed, ids: list[str], numbers: list[int]
) -> tuple[Counterexample | None, int]:
    """The least doubtful counterexample, and how many inputs were tried that the tests lack.

    `numbers` stand in the mutated code, so they are likely places for a boundary.
    """
    doubtful, tried = None, 0
    for id in ids:
        if context.parts[id][1].design.decides_tests:
            continue
        with Session(context.runner) as session:
            work = context.under_test(id, changed, session)
            for planned, traits in _further_tests(context, id, numbers):
                tried += len(planned.cases)
                if miss := _best_miss(planned, work, traits):
                    test, doubts = case_test(planned.test), broken(traits, miss.case)
                    smallest = Reruns(test, planned, work).shrunk(miss)
                    found = Counterexample(test, _evidence(planned, smallest), doubts)
                    if not doubts:
                        return found, tried
                    doubtful = doubtful or found
    return doubtful, tried


def _further_tests(
    context: TrialContext, id: str, numbers: list[int]
) -> Iterator[tuple[PlannedTest, set[str]]]:
    """Batches of new cases, each with the traits that its cases may be bound to keep."""
    if id not in context.further_cases:
        context.further_cases[id] = under_other_seeds(context, id)
    yield from ((planned, set()) for planned in context.further_cases[id].tests)
    tests = context.case_tests(id)
    for test, planned in tests:
        alike = [
            case for other, each in tests if other.sources == test.sources for case in each.cases
        ]
        traits = set() if test.domain else shared_traits(alike)
        nearby = nearby_cases(context, context.parts[id][0], with_literals_lifted(planned), numbers)
        yield from ((batch, traits) for batch in nearby)


def under_other_seeds(context: TrialContext, id: str) -> PartPlan:
    problem, part = context.parts[id]
    # A test's name is its seed.
    looping = [test for test, _ in context.case_tests(id) if test.loop]
    copies = {f"{test.name}/{seed}": test for seed in range(_SEEDS) for test in looping}
    tests = tuple(replace(test, name=name) for name, test in copies.items())
    alone = replace(problem, parts=(replace(part, tests=tests, design=Design()),))
    try:
        plan = build_plan(
            replace(context.plan.assignment, problems=(alone,)),
            context.plan.materials,
            context.runner,
        )
    except SpecError:
        return PartPlan()  # such as a `raises` that only the usual seed meets
    known = {_key(case) for planned in context.planned(id).tests for case in planned.cases}
    further = []
    for planned in plan.problems[problem.name].parts[id].tests:
        cases = tuple(case for case in planned.cases if _key(case) not in known)
        known.update(map(_key, cases))
        further.append(replace(planned, test=copies[planned.test.name], cases=cases))
    return PartPlan(tuple(further))


def with_literals_lifted(planned: PlannedTest) -> PlannedTest:
    """Makes variables of a lone example's arguments, so that they can be varied too."""
    test = case_test(planned.test)
    if test.loop or test.check or test.domain:
        return planned
    lifter = _Lifter()
    statements = tuple(
        replace(statement, source=ast.unparse(lifter.visit(ast.parse(statement.source))))
        for statement in planned.statements
    )
    case = replace(planned.cases[0], variables=encode(lifter.values))
    return replace(planned, statements=statements, cases=(case,))


class _Lifter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        for at, argument in enumerate(node.args):
            name = f"_argument{len(self.values)}"
            try:
                self.values[name] = ast.literal_eval(argument)
            except (ValueError, TypeError):
                continue
            node.args[at] = ast.Name(name, ast.Load())
        return node


def nearby_cases(
    context: TrialContext, problem: Problem, planned: PlannedTest, numbers: list[int]
) -> Iterator[PlannedTest]:
    """Batches of cases that differ a little from the test's own."""
    test = case_test(planned.test)
    if test.check and planned.cases[0].private:
        return  # those variables were made to fit the case, and would not fit another
    steps = 1 + max(case.steps for case in planned.cases)
    cases = islice(
        _proposals(context, planned, numbers), min(_NEARBY_PER_TEST, _STEPS_PER_TEST // steps)
    )
    while some := tuple(islice(cases, _AT_ONCE)):
        solved = context.reference.solve(problem, some, test.batch(planned), steps=0)
        fit = (case for case, result in solved if _is_fair(context, planned, case, result.effects))
        yield replace(planned, cases=tuple(fit))


def _proposals(context: TrialContext, planned: PlannedTest, numbers: list[int]) -> Iterator[Case]:
    test, known = case_test(planned.test), set(map(_key, planned.cases))
    recipe = test.recipe(statement.source for statement in planned.statements)
    starts = [case.scope() for case in planned.cases[:: len(planned.cases) // 20 + 1]]
    first = interleaved([_varied(scope, numbers) for scope in starts])
    second = (
        again for scope in starts for once in _varied(scope, []) for again in _varied(once, [])
    )
    for scope in islice(chain(first, second), _NEARBY_PER_TEST * _TRIES_PER_INPUT):
        try:
            case = context.support.case_within(recipe, test.domain, encode(scope))
        except SupportFault:
            return
        if case and _key(case) not in known:
            known.add(_key(case))
            yield case


def _varied(scope: dict[str, Any], numbers: list[int]) -> Iterator[dict[str, Any]]:
    def one(name: str, value: Any) -> Iterator[dict[str, Any]]:
        edges = [type(value)(n) for n in numbers] if type(value) in (int, float) else []
        return (scope | {name: other} for other in chain(edges, near(value)))

    return interleaved([one(name, value) for name, value in scope.items()])


def _is_fair(
    context: TrialContext, planned: PlannedTest, case: Case, effects: list[Effect]
) -> bool:
    """Whether the reference takes this input as it takes the test's own."""
    test = case_test(planned.test)
    if not test.is_fit(planned, effects):
        return False
    try:
        return not test.check or test.examine(planned, case, effects, context.support) is None
    except BrokenValidator:
        return False


def _best_miss(planned: PlannedTest, work: PartUnderTest, traits: set[str]) -> Mismatch | None:
    test = case_test(planned.test)
    results = list(work.run(test.batch(planned), planned.calls))
    misses = [
        test.mismatch(planned, case, result, work.support)
        for case, result in zip(planned.cases, results, strict=False)
    ]
    return min(
        filter(None, misses),
        key=lambda miss: (len(broken(traits, miss.case)), miss.case.size),
        default=None,
    )


def _key(case: Case) -> tuple[str, str, str]:
    return case.variables, case.typed, case.given


def _evidence(planned: PlannedTest, miss: Mismatch) -> str:
    statements = planned.statements[: miss.statement + 1]
    lines = [f">>> {clipped(call_text(each.source, miss.case), 600)}" for each in statements]
    if planned.test.script and not (miss.actual.halted or miss.actual.raised):
        return "\n".join([*lines, *differing_runs(miss)])
    if miss.case.typed and not planned.test.script:
        lines.append(f"with the input {clipped(repr(miss.case.typed))}")
    printed = miss.expected.output != miss.actual.output or bool(planned.test.script)
    lines.append(f"the reference {_outcome(miss.expected, printed)}")
    lines.append(f"the mutant {_outcome(miss.actual, printed)}")
    return "\n".join(lines)


def _outcome(effect: Effect, printed: bool) -> str:
    if effect.halted:
        return f"is stopped ({effect.halted.reason})"
    if effect.raised:
        return f"raises {effect.raised.types[0]}"
    if printed:
        return f"prints {clipped(repr(effect.output))}"
    return f"gives {clipped(literal(effect.value))}"
