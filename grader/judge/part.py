"""Judges one part of one program: its tests, follow-through, design rules, and the best example."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.feedback.explain import Explainer, remembers, tampers
from grader.feedback.shrink import Shrinker
from grader.findings import Failure, PartFindings, TestFindings, Violation
from grader.judge.abstraction import AbstractionJudge
from grader.judge.probes import Prober
from grader.judge.rules import Blame, observed_violations, written_violations
from grader.judge.starter import Starter
from grader.judge.trial import Trial, run_trial
from grader.plan.model import Plan, PlannedTest, digest_of
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.plan.verdict import Mismatch
from grader.runner.program import Program
from grader.runner.session import OutOfTime, Session, Setup
from grader.spec.model import Part, Problem


@dataclass(frozen=True)
class Context:
    """What stays the same from one submission to the next."""

    plan: Plan
    support: Support
    starter: Starter
    reference: Reference | None
    brief: bool  # verdicts alone: a test ends at its first failure, and nothing is shrunk


class PartJudge:
    def __init__(
        self, context: Context, problem: Problem, part: Part, program: Program, session: Session
    ) -> None:
        self._context = context
        self._problem = problem
        self._part = part
        self._program = program
        self._session = session
        self._planned = context.plan.problems[problem.name].parts[part.id]
        self._setup = plain_setup(part)
        self._blame = Blame(part, program)
        is_unwritten = partial(context.starter.is_unwritten, problem, part, program)
        self._explainer = Explainer(part, program, context.support, is_unwritten)
        self._trials: list[Trial] = []
        self._followed: dict[str, Trial] = {}
        self._violations: list[Violation] = []
        self._lead: dict[str, Failure] = {}

    def judge(self, wrong_helpers: tuple[str, ...]) -> PartFindings:
        """`wrong_helpers` are those of the part's helpers that have failed tests of their own."""
        try:
            if abstract := self._part.design.abstract:
                judge = AbstractionJudge(
                    self._part,
                    abstract,
                    self._program,
                    self._session,
                    self._context.support,
                    self._explainer,
                )
                tests, self._violations = judge.judge(self._planned.tests)
                return self._findings(tests)
            for planned in self._planned.tests:
                self._trials.append(self._run(planned, self._context.brief))
            self._forget_secrets(self._trials)
            self._follow_through(wrong_helpers)
            self._judge_design(wrong_helpers)
            self._find_lead()
        except OutOfTime:
            self._session.close()
            self._session.repeatable = False
        return self._findings([self._test_findings(planned) for planned in self._planned.tests])

    def may_beat(self, earlier: PartFindings) -> bool:
        """A quick look at whether this program could earn more than another reading of it did."""
        lost = {test.name: test for test in earlier.tests if not test.earns}
        if earlier.design_cost or earlier.fails_alone or (lost and self._part.design.abstract):
            return True
        try:
            for planned in (held for held in self._planned.tests if held.test.name in lost):
                self._trials.append(trial := self._run(planned, True))
                before = lost[planned.test.name].failure
                if trial.smallest is None:
                    return True
                if trial.smallest.actual.halted and before and before.kind == "limit":
                    break  # it runs away in both, and each further test would be a long wait
        except OutOfTime:
            self._session.repeatable = False
            self._session.close()
        finally:
            self._forget_secrets(self._trials)
        return False

    def _run(self, planned: PlannedTest, to_first_failure: bool) -> Trial:
        unchanged = self._part.design.unchanged is not None
        support = self._context.support
        return run_trial(
            self._session, planned, support, unchanged=unchanged, to_first_failure=to_first_failure
        )

    def _forget_secrets(self, trials: Sequence[Trial]) -> None:
        """A worker that has seen a secret input could repeat it in something that is shown."""
        if any(trial.planned.test.show == "secret" for trial in trials):
            self._session.close()

    def _reload(self, answered: tuple[str, ...]) -> None:
        helpers = tuple(rule.name for rule in self._part.design.helpers if rule.name)
        reference = self._context.reference
        self._session.reload(
            replace(self._setup, helpers=helpers, answered=answered),
            partial(reference.answer, self._problem) if reference else None,
        )

    def _follow_through(self, wrong_helpers: tuple[str, ...]) -> None:
        failed = [trial for trial in self._trials if not trial.passed]
        if failed and wrong_helpers and self._part.follow_through and self._context.reference:
            self._reload(wrong_helpers)
            for trial in failed:
                self._followed[trial.planned.test.name] = self._run(trial.planned, True)
            self._forget_secrets(failed)

    def _judge_design(self, wrong_helpers: tuple[str, ...]) -> None:
        part, starter = self._part, self._context.starter
        trials = [*self._trials, *self._followed.values()]
        self._violations += observed_violations(part, trials, self._blame)
        required = self._context.plan.assignment.functions
        self._violations += written_violations(
            part,
            self._program,
            self._blame,
            lambda name: name in required or starter.has(self._problem, name),
        )
        if self._planned.probe and any(trial.passed_cases for trial in trials):
            # The design is judged as the points were earned: on the judge's answers, if so.
            credited = any(trial.passed for trial in self._followed.values())
            self._reload(wrong_helpers if credited else ())
            events = (event for trial in trials for event in trial.events)
            used = {seen[0] for event in events if event[0] == "seen" for seen in event[1]}
            prober = Prober(
                part, self._planned.probe, self._session, self._context.support, self._blame
            )
            is_right = all(trial.passed for trial in self._trials)
            self._violations += prober.violations(used, wrong_helpers if is_right else ())

    def _find_lead(self) -> None:
        """Shrink the part's most telling failure, in a freshly loaded module."""
        context = self._context
        misses = [
            (trial.planned, trial.smallest)
            for trial in self._trials
            if trial.smallest
            and trial.planned.test.show != "secret"
            and not self._is_credited(trial)
        ]
        if not misses or context.brief:
            return
        planned, miss = min(misses, key=lambda held: _bulk(*held))
        failure = self._explainer.explain(planned, miss)
        if failure.kind in ("wrong", "error") and not self._followed:
            failure = self._investigate(planned, miss) or failure
        self._lead[planned.test.name] = failure

    def _investigate(self, planned: PlannedTest, miss: Mismatch) -> Failure | None:
        context, explain = self._context, partial(self._explainer.explain, planned)
        alone = self._run_alone(planned, miss)
        if alone.passed:
            return None if _is_random(self._program) else remembers(explain(miss))
        if context.reference:
            shrinker = Shrinker(
                self._problem, planned, self._session, context.reference, context.support
            )
            smaller = shrinker.shrink(miss)
            # Code that keeps state may fail a proposal only because of those before it.
            if smaller is not miss and not (again := self._run_alone(planned, smaller)).passed:
                alone = again
        failure = explain(alone.smallest or miss)
        changes = [event[2:] for event in alone.events if event[0] == "changed"]
        if changes and failure.kind == "wrong" and self._program.has_line(*changes[0]):
            return tampers(failure, changes[0][1])
        return failure

    def _run_alone(self, planned: PlannedTest, miss: Mismatch) -> Trial:
        self._session.reload(self._setup)
        return self._run(replace(planned, cases=(miss.case,)), False)

    def _is_credited(self, trial: Trial) -> bool:
        followed = self._followed.get(trial.planned.test.name)
        return followed is not None and followed.passed

    def _test_findings(self, planned: PlannedTest) -> TestFindings:
        test = planned.test
        trial = next((trial for trial in self._trials if trial.planned is planned), None)
        if trial is None:
            return TestFindings(test.name, test.show, test.weight, "not run", len(planned.cases))
        if trial.smallest is None:
            return TestFindings(test.name, test.show, test.weight, "passed", len(planned.cases))
        # What is still wrong once the helpers are right is the part's own mistake.
        followed = self._followed.get(test.name)
        miss = (followed and followed.smallest) or trial.smallest
        return TestFindings(
            test.name,
            test.show,
            test.weight,
            "failed",
            len(planned.cases),
            trial.failed_cases,
            (not followed and self._lead.get(test.name)) or self._explainer.explain(planned, miss),
            test.hint,
            self._is_credited(trial),
        )

    def _findings(self, tests: list[TestFindings]) -> PartFindings:
        order = [test.name for test in self._part.tests]
        failed = [test for test in tests if test.verdict == "failed"]
        shown = [test.name for test in failed if test.show != "secret"]
        behaviour = [trial.behaviour for trial in self._trials]
        behaviour += [f"{test.name} {test.failure and test.failure.kind}" for test in failed]
        return PartFindings(
            self._part.id,
            self._program.path,
            python=self._program.python,
            tests=tuple(sorted(tests, key=lambda test: order.index(test.name))),
            lead=next(iter([*self._lead, *shown]), ""),
            violations=tuple(dict.fromkeys(self._violations)),
            fails_alone=not all(trial.passed for trial in self._followed.values()),
            behaviour=digest_of(behaviour)[:12] if failed else "",
        )


def plain_setup(part: Part) -> Setup:
    return Setup(part.limits, part.functions, part.design.uses)


def _bulk(planned: PlannedTest, miss: Mismatch) -> tuple[bool, int]:
    """A failure that can be shrunk makes the best example, and failing that a short one."""
    code = planned.statements[: miss.statement + 1]
    return not planned.test.domain, len(miss.case.variables) + sum(len(s.source) for s in code)


def _is_random(program: Program) -> bool:
    return any("random" in outline.imports for outline in program.outlines.values())
