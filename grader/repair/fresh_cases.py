"""Cases that are not among a part's tests: half to guide the search, and half to prove its result.

They come from the tests' generators under other seeds, and from small changes to the tests' own
inputs. A changed input may be one that the assignment rules out, so it is kept only if it lies in
the test's `domain`, or else if several right solutions all agree with the reference on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.kinds.case_kind import case_test
from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.plan.support import BrokenValidator
from grader.repair.draft_filter import evenly
from grader.repair.solutions import Solution
from grader.runner.session import Session
from grader.verify.context import TrialContext
from grader.verify.counterexample import nearby_cases, under_other_seeds, with_literals_lifted
from grader.verify.input_traits import broken, shared_traits

_MOST_OF_A_SORT, _MOST_RUNS_OF_A_SORT = 160, 24  # a script's case costs far more
_FEWEST_AGREEING, _MOST_AGREEING = 2, 8
HEAVIEST_CASE = 100_000  # steps of the reference


class FreshCases(NamedTuple):
    for_search: tuple[PlannedTest, ...] = ()
    for_proof: tuple[PlannedTest, ...] = ()


def fresh_cases(context: TrialContext, id: str, solutions: Sequence[Solution]) -> FreshCases:
    """`solutions` are those that get the part right, the reference among them."""
    part = context.parts[id][1]
    cases = [case for _, planned in context.case_tests(id) for case in planned.cases]
    if part.design.decides_tests or all(case.steps > HEAVIEST_CASE for case in cases):
        return FreshCases()
    most = _MOST_RUNS_OF_A_SORT if part.runs_script else _MOST_OF_A_SORT
    tests = _thinned(list(under_other_seeds(context, id).tests), most)
    nearby = _thinned(list(_nearby(context, id, most)), most)
    tests += _agreed(context, id, nearby, solutions)
    tests = [planned for planned in tests if not planned.continues]
    return FreshCases(_half(tests, 0), _half(tests, 1))


def _nearby(context: TrialContext, id: str, most: int) -> Iterator[PlannedTest]:
    """Each test with changed inputs, which keep whatever is true of all the inputs like them."""
    tests = [with_literals_lifted(planned) for _, planned in context.case_tests(id)]
    for planned in tests:
        alike = [each for each in tests if each.statements == planned.statements]
        known = [case for each in alike for case in each.cases]
        traits = shared_traits(known, fewest=1)
        distinct = set.intersection(*map(_without_repeats, known))
        cases: list[Case] = []
        for batch in nearby_cases(context, context.parts[id][0], planned, []):
            for case in batch.cases:
                is_alike = not broken(traits, case) and distinct <= _without_repeats(case)
                if is_alike or case_test(planned.test).domain:
                    cases.append(case)
            if len(cases) * len(tests) >= most:
                break
        yield replace(planned, cases=tuple(cases))


def _without_repeats(case: Case) -> set[str]:
    """Its variables that hold no item twice."""
    rows = {name: row for name, row in case.scope().items() if type(row) in (list, tuple, str)}
    return {name for name, row in rows.items() if len(set(map(repr, row))) == len(row)}


def _agreed(
    context: TrialContext, id: str, tests: list[PlannedTest], solutions: Sequence[Solution]
) -> list[PlannedTest]:
    bounded = [planned for planned in tests if case_test(planned.test).domain]
    doubtful = [planned for planned in tests if not case_test(planned.test).domain]
    if len(solutions) <= _FEWEST_AGREEING or not doubtful:
        return bounded
    file = context.file_of(context.parts[id][0])
    for solution in evenly(solutions[1:], _MOST_AGREEING):
        with Session(context.runner) as session:
            work = context.under_test(id, {file: solution.text}, session)
            for index, planned in enumerate(doubtful):
                try:
                    run = case_test(planned.test).run(planned, work, to_first_failure=False)
                except BrokenValidator:
                    doubtful[index] = replace(planned, cases=())
                    continue
                tried = planned.cases[: run.passed_cases + len(run.failed)]
                passed = tuple(case for case in tried if case not in run.failed)
                doubtful[index] = replace(planned, cases=passed)
    return bounded + doubtful


def _thinned(tests: list[PlannedTest], most: int) -> list[PlannedTest]:
    each = max(most // max(len(tests), 1), 2)
    thinned = []
    for planned in tests:
        light: list[Case] = [case for case in planned.cases if case.steps <= HEAVIEST_CASE]
        if light:
            thinned.append(replace(planned, cases=tuple(evenly(light, each))))
    return thinned


def _half(tests: list[PlannedTest], which: int) -> tuple[PlannedTest, ...]:
    halves = [replace(planned, cases=planned.cases[which::2]) for planned in tests]
    return tuple(planned for planned in halves if planned.cases)
