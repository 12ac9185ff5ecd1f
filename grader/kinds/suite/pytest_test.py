"""A suite of pytest or unittest files. Real pytest runs it, in the student's process."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import Place
from grader.feedback.suites import CheckExplainer, Report, read_report
from grader.findings import Failure
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.planning import Planning, Refused
from grader.kinds.protocol import TestKind
from grader.kinds.suite.program_setup import REFERENCE_STEPS, Budgets, arranged, with_sources
from grader.kinds.suite.pytest_run import PytestOutcome, PytestRun
from grader.kinds.suite.refusals import missing_means, reference_fails, uncollectable
from grader.kinds.suite.suite import SuiteTest
from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect
from grader.runner.requests import Setup
from grader.runner.session import OutOfTime, Session
from grader.spec.model import Problem
from grader.spec.wording import listed
from grader.values.codec import encode

SHARED_PROCESS = (
    "A pytest or unittest suite runs in the student's process, so a student who sets out to can "
    "read it or forge a pass. Where that matters, add `tests`, whose answers never go there."
)
# Where there is no reference, the suite is collected on a module that has every name.
_STAND_IN = """
from unittest import mock as _mock
__all__ = {names!r}
def __getattr__(name):
    if name.startswith(("__", "pytest", "setup", "teardown", "setUp", "tearDown")):
        raise AttributeError(name)
    return globals().setdefault(name, _mock.MagicMock(name=name, __name__=name))
"""
_STAND_IN_STEPS = 1_000_000
_TESTS_AT_ONCE = 10  # a batch has time for only so many of its slowest case


@dataclass(frozen=True)
class PytestTest(SuiteTest):
    TAG = "pytest"

    paths: tuple[str, ...] = ()  # the test files
    folder: str = ""  # where they are, for messages
    # Of one test, what the reference's run showed to be the suite's own doing:
    skips_subtests: int = 0
    has_wildcard: bool = False  # it compares with something that equals anything
    left_out: tuple[str, ...] = ()  # in the first test: those that the suite itself skips

    @property
    def packages(self) -> tuple[str, ...]:
        return ("pytest", *super().packages)

    def plan(self, planning: Planning) -> Iterable[PlannedTest]:
        reference, problem = planning.reference, planning.problem
        has_reference = reference.has(problem)
        setup = reference.setup(problem)
        if has_reference:
            program = with_sources(setup.program, planning.materials.reference)
        else:
            program = reference.stand_in(problem, _STAND_IN.format(names=list(self.names)))
        run = self._start(reference.session, replace(setup, program=program), problem)

        listing = run.list_tests()
        if listing.effect.raised or listing.effect.halted:
            raise uncollectable(listing.effect, self._place_in(listing.report), planning)
        if not listing.report.tests:
            cause = "This suite has no tests. pytest looks for functions named `test_...`."
            raise Refused(cause, mismatch=False, place=self._place(self.paths[0], 1))
        self.check_patterns([self._name(id) for _, id, _ in listing.report.tests])

        planned, left_out = [], []
        for key, id, line in listing.report.tests:
            if not self.is_chosen(self._name(id)):
                continue
            test = self.member(self._name(id), place=self._place(id.partition("::")[0], line))
            outcome = run.run(
                key, REFERENCE_STEPS if has_reference else _STAND_IN_STEPS, count=True
            )
            if outcome.report.state in ("skipped", "xfailed"):
                left_out.append(test.name)
            else:
                planned.append(self._planned(test, key, outcome, planning))
        if not planned:
            cause = "Every test of this suite is skipped. Take the skips out of those that count."
            raise Refused(cause, mismatch=False, place=self._place(self.paths[0], 1))
        self.check_weights(planned, planning.part.points)
        first = replace(self.pytest_test(planned[0]), paths=self.paths, left_out=tuple(left_out))
        return [replace(planned[0], test=first), *planned[1:]]

    @staticmethod
    def pytest_test(planned: PlannedTest) -> "PytestTest":
        assert isinstance(planned.test, PytestTest)
        return planned.test

    def _planned(
        self, test: "PytestTest", key: str, outcome: PytestOutcome, planning: Planning
    ) -> PlannedTest:
        report, steps = outcome.report, 0
        has_wildcard = bool(report.always_equal)
        place = self._place_in(report) or test.place
        if cause := missing_means(outcome.effect):
            raise Refused(cause, mismatch=False, place=place)
        if planning.reference.has(planning.problem):
            if report.state != "passed" or outcome.effect.halted:
                raise reference_fails(test.name, outcome.effect, report, place, planning)
            steps = outcome.result.steps
        else:  # the stand-in may have failed before the test came to its `mock.ANY`
            has_wildcard |= any(re.search(rb"\bANY\b", data) for data in self.files.values())
        test = replace(test, skips_subtests=report.skipped_subtests, has_wildcard=has_wildcard)
        return PlannedTest(test, (), (Case(encode({}), steps=steps, given=key),), continues=True)

    def run(self, planned: PlannedTest, work: PartUnderTest, *, to_first_failure: bool) -> TestRun:
        if self.TAG not in work.notes:
            started = self.whole(work)._start(work.session, work.setup, work.problem)
            work.notes[self.TAG] = _Outcomes(started, work.tests)
        (case,) = planned.cases
        outcome = work.notes[self.TAG].of(planned, hurried=to_first_failure)
        miss = None
        if outcome.effect.halted or not self._is_passed(outcome.report):
            miss = Mismatch(case, 0, "value", Effect(), outcome.effect)
        run = TestRun(planned)
        run.add(miss, outcome.result.events)
        return run

    def _is_passed(self, report: Report) -> bool:
        is_tricked = report.tampered or (report.always_equal and not self.has_wildcard)
        has_skipped = report.skipped_subtests > self.skips_subtests
        return report.state == "passed" and not is_tricked and not has_skipped

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        report = read_report(miss.actual)
        if self.has_wildcard:
            report = replace(report, always_equal="")
        explainer = CheckExplainer(work.part, work.program, work.explainer.readiness)
        return explainer.explain(miss.actual, report, self.whole(work).files)

    def handed_out(self, public: Sequence[PlannedTest]) -> Iterable[TestKind]:
        from grader.kinds.suite.cutting import files_for

        if not public:
            return []
        ids = [each.cases[0].given.rpartition(" ")[0] for each in public]
        lines = [each.test.place.line for each in public]
        paths, files = files_for(self.files, self.paths, list(zip(ids, lines, strict=True)))
        return [self.public_copy(paths=paths, files=files)]

    def remarks(self) -> Iterable[str]:
        return [SHARED_PROCESS]

    def cautions(self, planned: PlannedTest, planning: Planning) -> Iterator[str]:
        if self.left_out:
            names = listed(self.left_out, "and")
            yield f"The suite skips {names}, or expects a failure there. They are not scored."

    def _start(self, session: Session, setup: Setup, problem: Problem) -> PytestRun:
        files = {"pytest.ini": b"[pytest]\n"} | self.files
        program = arranged(setup.program, problem, files, self.installed)
        setup = replace(setup, program=program, preload=self.heavy_packages())
        return PytestRun(session, setup, self.paths, self.files, self.limits, self.ignore)

    def _name(self, id: str) -> str:
        return id if len(self.paths) > 1 else id.partition("::")[2]

    def _place(self, path: str, line: int) -> Place:
        return Place(str(Path(self.folder, path)), line)

    def _place_in(self, report: Report) -> Place | None:
        return self._place(*report.places[-1]) if report.places else None


class _Outcomes:
    """Runs a few tests ahead of the one that is asked for, since each request has its cost."""

    def __init__(self, run: PytestRun, tests: Sequence[PlannedTest]) -> None:
        self._run = run
        self._tests = [each for each in tests if isinstance(each.test, PytestTest)]
        self._positions = {each.test.name: index for index, each in enumerate(self._tests)}
        self._budgets = Budgets()
        self._known: dict[str, PytestOutcome] = {}

    def of(self, planned: PlannedTest, *, hurried: bool) -> PytestOutcome:
        name = planned.test.name
        if name not in self._known:
            start = self._positions[name]
            group = self._tests[start : start + _TESTS_AT_ONCE]
            steps = [self._budgets.steps(each, hurried=hurried) for each in group]
            keys = [each.cases[0].given for each in group]
            try:
                outcomes = self._run.run_each(list(zip(keys, steps, strict=True)))
                for each, outcome in zip(group, outcomes, strict=False):
                    self._known[each.test.name] = outcome
                    self._budgets.note(outcome.result)
            except OutOfTime:
                if name not in self._known:
                    raise
        return self._known[name]
