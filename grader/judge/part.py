"""The order of work on one part: its tests, follow-through, design rules, and the best example."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from grader.feedback.explain import Explainer
from grader.findings import Failure, PartFindings, TestFindings, Violation
from grader.judge.starter import Starter
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.protocol import findings_of, kind_of
from grader.plan.model import Plan, PlannedTest, digest_of
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.rules.evidence import Evidence
from grader.rules.probe import Probe
from grader.rules.protocol import rules_of
from grader.runner.program import Program
from grader.runner.requests import Setup
from grader.runner.runner import Runner
from grader.runner.session import OutOfTime, Session
from grader.spec.model import Part, Problem, Test

Named = TypeVar("Named", Test, TestFindings)

_LONG_TEST_STEPS = 50_000  # of the reference


@dataclass(frozen=True)
class JudgeContext:
    """What stays the same from one submission to the next."""

    plan: Plan
    runner: Runner
    support: Support
    starter: Starter
    reference: Reference | None
    brief: bool  # verdicts alone: a test ends at its first failure, and nothing is shrunk

    def under_test(
        self, problem: Problem, part: Part, program: Program, session: Session
    ) -> PartUnderTest:
        setup = Setup(program, part.limits, part.functions, part.design.uses)
        explainer = Explainer(
            part, program, partial(self.starter.is_unwritten, problem, part, program)
        )
        return PartUnderTest(
            problem, part, self.runner, session, setup, self.support, explainer, self.reference
        )


class PartJudge:
    def __init__(self, context: JudgeContext, work: PartUnderTest) -> None:
        self._context = context
        self._part = part = work.part
        self._planned = context.plan.problems[work.problem.name].parts[part.id]
        rules = rules_of(part.design)
        # A rule that decides the tests stands alone.
        self._deciding = next((rule for rule in rules if rule.DECIDES_TESTS), None)
        self._rules = [self._deciding] if self._deciding else rules
        for rule in self._rules:
            work = replace(work, setup=rule.observe(work.setup))
        self._shares_state = any(planned.continues for planned in self._planned.tests)
        # Any case may show a rule to be broken, or leave something that a later test needs.
        has_costs = any(rule.cost or rule.DECIDES_TESTS for rule in rules)
        self._work = replace(
            work, tests=self._planned.tests, needs_every_case=has_costs or self._shares_state
        )
        self._runs: dict[str, TestRun] = {}
        self._followed: dict[str, TestRun] = {}  # failed tests, run again with right helpers
        self._lost = False  # the part, so that its later tests are skipped
        self._violations: list[Violation] = []
        self._lead: dict[str, Failure] = {}
        self.seconds: dict[str, float] = {}  # that each test took

    def judge(self, wrong_helpers: tuple[str, ...]) -> PartFindings:
        """`wrong_helpers` are those of the part's helpers that have failed tests of their own."""
        try:
            self._run_tests(may_be_rescued=bool(wrong_helpers))
            if self._deciding:
                tests, self._violations = self._deciding.decide_tests(self._evidence(()))
                return self._findings(tests)
            self._follow_through(wrong_helpers)
            evidence = self._evidence(wrong_helpers)
            for rule in self._rules:
                self._violations += rule.violations(evidence)
            self._find_lead()
        except OutOfTime:
            self._give_up()
            if self._deciding:
                self._runs.clear()  # they say nothing until the rule has decided
        return self._findings([self._test_findings(planned) for planned in self._planned.tests])

    def may_beat(self, earlier: PartFindings) -> bool:
        """A quick look at whether this program could earn more than another reading of it did."""
        lost = {test.name: test.failure for test in earlier.tests if not test.earns}
        if earlier.design_cost or earlier.fails_alone:
            return True
        if lost and (self._deciding or self._shares_state):
            return True
        try:
            for planned in self._planned.tests:
                if planned.test.name in lost:
                    run, before = self._run(planned, self._work, True), lost[planned.test.name]
                    if run.passed:
                        return True
                    if run.halted and before and before.kind == "limit":
                        break  # it runs away in both, and each further test would be a long wait
        except OutOfTime:
            self._give_up()
        return False

    def _run_tests(self, *, may_be_rescued: bool) -> None:
        """Once the whole part is lost, only tests that are likely to be quick are worth running."""
        brief = self._context.brief and not self._deciding
        one_loses_all = self._part.all_or_nothing and not (may_be_rescued or self._deciding)
        for planned in self._planned.tests:
            if one_loses_all and not self._is_worth_running(planned):
                self._lost = True
                return
            self._runs[planned.test.name] = self._run(planned, self._work, brief)

    def _is_worth_running(self, planned: PlannedTest) -> bool:
        # What was skipped after a secret test would tell how that test failed.
        failed = [run for run in self._runs.values() if not (run.passed or run.secret)]
        if not failed:
            return True
        is_long = sum(case.steps for case in planned.cases) > _LONG_TEST_STEPS
        return not (is_long or any(run.halted for run in failed))

    def _run(self, planned: PlannedTest, work: PartUnderTest, to_first_failure: bool) -> TestRun:
        test, began = kind_of(planned.test), time.monotonic()
        run = test.run(planned, work, to_first_failure=to_first_failure)
        self.seconds[test.name] = self.seconds.get(test.name, 0) + time.monotonic() - began
        return run

    def _give_up(self) -> None:
        self._work.session.close()
        self._work.session.repeatable = False

    def _with_helpers(self, answered: tuple[str, ...]) -> PartUnderTest:
        """The work with its helpers wrapped, and the reference answering for some of them."""
        work, reference = self._work, self._context.reference
        answer = partial(reference.answer, work.problem) if reference else None
        return work.observing(helpers=self._part.design.helpers, answered=answered, answer=answer)

    def _follow_through(self, wrong_helpers: tuple[str, ...]) -> None:
        if wrong_helpers and self._part.follow_through and self._context.reference:
            work = self._with_helpers(wrong_helpers)
            for name, run in self._runs.items():
                if not run.passed:
                    self._followed[name] = self._run(run.planned, work, True)

    def _evidence(self, wrong_helpers: tuple[str, ...]) -> Evidence:
        runs = [*self._runs.values(), *self._followed.values()]
        probe = None
        if self._planned.probe and any(run.passed_cases for run in runs):
            # The design is judged as the points were earned: on the judge's answers, if so.
            credited = any(run.passed for run in self._followed.values())
            work = self._with_helpers(wrong_helpers if credited else ())
            is_right = all(run.passed for run in self._runs.values())
            probe = Probe(self._planned.probe, work, wrong_helpers if is_right else ())
        given_file = partial(self._context.starter.file_for, self._work.problem, self._work.program)
        return Evidence(self._work, self._planned, runs, probe, self._is_given, given_file)

    def _is_given(self, name: str) -> bool:
        required = self._context.plan.assignment.functions
        return name in required or self._context.starter.has(self._work.problem, name)

    def _find_lead(self) -> None:
        """Give the part's most telling failure its best example."""
        misses = [
            (run.planned, run.smallest)
            for name, run in self._runs.items()
            if run.smallest and not run.secret and not self._is_credited(name)
        ]
        if not misses or self._context.brief:
            return
        planned, miss = min(misses, key=lambda pair: kind_of(pair[0].test).example_rank(*pair))
        test = kind_of(planned.test)
        explain = test.explain if self._followed else test.best_example
        self._lead[test.name] = explain(planned, miss, self._work)

    def _is_credited(self, name: str) -> bool:
        return name in self._followed and self._followed[name].passed

    def _test_findings(self, planned: PlannedTest) -> TestFindings:
        test = kind_of(planned.test)
        run, followed = self._runs.get(test.name), self._followed.get(test.name)
        if run is None:
            return replace(findings_of(planned), verdict="not run", skipped=self._lost)
        if run.smallest is None:
            return findings_of(planned)
        if followed:
            # What is still wrong once the helpers are right is the part's own mistake.
            failure = test.explain(planned, followed.smallest or run.smallest, self._work)
        else:
            failure = self._lead.get(test.name) or test.explain(planned, run.smallest, self._work)
        found = findings_of(planned, failure, len(run.failed))
        credited = self._is_credited(test.name)
        return replace(found, followed_through=credited, stopped_early=run.stopped_early)

    def _findings(self, tests: list[TestFindings]) -> PartFindings:
        failed = [test for test in tests if test.failure]
        shown = [test.name for test in failed if test.show != "secret"]
        behaviour: list[object] = [
            (test.name, test.failure and test.failure.kind) for test in failed
        ]
        if not self._deciding:
            behaviour += [run.behaviour for run in self._runs.values()]
        return PartFindings(
            self._part.id,
            self._work.program.path,
            python=self._work.program.python,
            tests=in_spec_order(self._part, tests),
            lead=next(iter([*self._lead, *shown]), ""),
            violations=tuple(dict.fromkeys(self._violations)),
            fails_alone=not all(run.passed for run in self._followed.values()),
            behaviour=digest_of(behaviour)[:12] if failed else "",
        )


def in_spec_order(part: Part, tests: list[Named]) -> tuple[Named, ...]:
    """Secret tests run last, but are listed where the spec has them."""
    positions = {test.name: index for index, test in enumerate(part.tests)}
    return tuple(sorted(tests, key=lambda test: positions.get(test.name, len(positions))))
