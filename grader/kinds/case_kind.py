"""The base of the kinds whose cases are run on the reference, and then on the student's code."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, ClassVar

from grader.errors import Place
from grader.findings import Failure
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.planning import Planning
from grader.kinds.protocol import TestKind
from grader.kinds.reruns import Reruns
from grader.kinds.written_keys import WrittenTest
from grader.plan.case import Case, CaseRecipe
from grader.plan.display import clipped
from grader.plan.model import PlannedTest, Statement
from grader.plan.public_case import public_case
from grader.plan.support import Support
from grader.plan.text_matching import LineOrder, Match, Matching, has_numbers, values_to_hold
from grader.plan.verdict import About, Mismatch
from grader.runner.messages import Effect, Halted, Result
from grader.runner.requests import Batch, statement_batch
from grader.spec.model import Loop, Test
from grader.spec.names import globals_bound, names_in, names_read
from grader.spec.snippets import free_names
from grader.spec.trusted_names import DEFINE_IT
from grader.values.codec import decode
from grader.values.compare import Objects, Options, Order, difference

_CHECK_ADVICE = f"The student's answer is `result`, and the reference's is `expected`. {DEFINE_IT}"
_MOST_SMALLER_CASES = 40
_NO_EFFECT = Effect(halted=Halted("garbled", []))


@dataclass(frozen=True)
class CaseTest(TestKind):
    """By default a case is some statements, run among the student's names."""

    GIVEN_TO_CHECK: ClassVar[tuple[str, ...]] = ("result", "output", "expected")
    # The fields that may go into a handout. One that is added later is left out until named here.
    PUBLIC: ClassVar[tuple[str, ...]] = (
        *("name", "show", "weight", "hint", "limits"),
        *("setup", "order", "tolerance", "objects", "labels", "check"),
        *("match", "line_order", "pattern"),
    )

    loop: Loop | None = None
    input: str = ""
    setup: str = ""
    order: Order = "fixed"
    tolerance: float = 0.0
    objects: Objects = "either"
    labels: tuple[str, ...] = ()
    check: str = ""
    domain: str = ""
    match: Match = "exact"
    line_order: LineOrder = "fixed"
    holds: str = ""
    pattern: str = ""

    @property
    def variables(self) -> tuple[str, ...]:
        return self.loop.names if self.loop else ()

    @property
    def options(self) -> Options:
        return Options(self.order, self.tolerance, self.objects, labels=self.labels)

    def matching(self, case: Case) -> Matching:
        """For the output of this case."""
        holds = values_to_hold(case)
        return Matching(self.match, self.line_order, self.tolerance, holds, self.pattern)

    def check_names(self, written: WrittenTest) -> None:
        """Refuse the names that its trusted expressions use and nothing defines."""
        fields = written.fields
        if "for" in fields.faulty:
            return
        seen = written.names.plus(self.variables)
        seen.check(self.input, fields, "input", "If it is what is typed, write it as `['Jo']`.")
        seen.check(self.holds, fields, "holds", "If it is text, write it as `['Total']`.")
        seen.plus(self.GIVEN_TO_CHECK).check(self.check, fields, "check", _CHECK_ADVICE)
        if self.loop:
            written.names.check(self.loop.source, fields, "for")
            self.check_inherited(written, "domain", self.domain)

    def check_inherited(self, written: WrittenTest, key: str, source: str) -> None:
        fields = written.fields
        advice = f"Name it in the `for` on line {fields.places['for'].line}, or in support.py."
        owner = fields if key in fields else written.part
        written.names.plus(self.variables).check(source, owner, key, advice)

    def needs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        own = {*self.variables, *globals_bound(self.setup, nested=False)}
        used, called = free_names("\n".join(self.sources))
        return (
            tuple(name for name in used if name not in own),
            tuple(name for name in called if name not in own),
        )

    def recipe(self, sources: Iterable[str]) -> CaseRecipe:
        """For cases on which these statements will run."""
        named = {name for source in (self.setup, *sources) for name in names_in(source)}
        return CaseRecipe(self.loop, tuple(sorted(named)), self.input, holds=self.holds)

    def plan(self, planning: Planning) -> Iterable[PlannedTest]:
        return [self.solve(planning.cases(self, self.recipe(self.sources)), planning)]

    @abstractmethod
    def solve(self, cases: tuple[Case, ...], planning: Planning) -> PlannedTest:
        """Have the reference give each case its expected outcome. Raises Refused."""

    def batch(self, planned: PlannedTest) -> Batch:
        statements = planned.statements
        batch = statement_batch(
            self.name,
            self.limits,
            [statement.source for statement in statements],
            setup=self.setup,
            keep_repr=any(statement.as_repr for statement in statements),
        )
        compares_output = any(statement.compare != "value" for statement in statements)
        return replace(
            batch,
            continues=planned.continues,
            secret=self.show == "secret",
            limits_copying=planned.is_small,
            keep_output=bool(self.check) or compares_output,
        )

    def run(self, planned: PlannedTest, work: PartUnderTest, *, to_first_failure: bool) -> TestRun:
        run = TestRun(planned)
        results = work.run(self.batch(planned), planned.calls, planned.expected_lines)
        for index, result in enumerate(results):
            miss = self.mismatch(planned, planned.cases[index], result, work.support)
            run.add(miss, result.events)
            if miss and to_first_failure:
                results.close()
            elif not work.needs_every_case and run.has_shown_enough:
                results.close()
                run.stopped_early = True
                run.smallest = self._smaller_failure(run, work) or run.smallest
        return run

    def _smaller_failure(self, run: TestRun, work: PartUnderTest) -> Mismatch | None:
        """Of the cases that were left out, only the smallest could make a better example."""
        assert run.smallest is not None
        planned, size = run.planned, run.smallest.case.size
        smaller = [case for case in planned.cases[run.cases_run :] if case.size < size]
        cases = sorted(smaller, key=attrgetter("size"))[:_MOST_SMALLER_CASES]
        if not cases:
            return None
        return self.run(replace(planned, cases=tuple(cases)), work, to_first_failure=True).smallest

    def mismatch(
        self, planned: PlannedTest, case: Case, result: Result, support: Support
    ) -> Mismatch | None:
        if result.line == case.expected.encode("ascii"):
            return None  # the plan has seen the reference pass
        return self.examine(planned, case, result.effects, support)

    def examine(
        self, planned: PlannedTest, case: Case, effects: Sequence[Effect], support: Support
    ) -> Mismatch | None:
        for index, expected in enumerate(case.expected_effects()):
            statement = planned.statements[index]
            actual = effects[index] if index < len(effects) else _NO_EFFECT
            expected, actual = (self.settled(planned, index, side) for side in (expected, actual))
            wanted = self.wanted_error(index) if expected.raised else ""
            about, refusal = _ending(wanted, expected, actual), ""
            if not about and not expected.raised:
                if self.check:
                    scope = case.scope() | self.given_to_check(expected, actual)
                    reply = support.check(self, self.check, scope)
                    about, refusal = None if reply.accepted else "refused", reply.refusal
                else:
                    about = self.difference(case, statement, expected, actual)
            if about:
                printed = about == "output" or (about == "refused" and self._checks_output)
                checked = bool(self.check)
                return Mismatch(
                    case,
                    index,
                    about,
                    expected,
                    actual,
                    wanted,
                    checked,
                    printed,
                    refusal,
                    self.options,
                )
        return None

    def wanted_error(self, statement: int) -> str:
        """The exception that the reference may raise there, and the student's code then must."""
        return ""

    def settled(self, planned: PlannedTest, statement: int, effect: Effect) -> Effect:
        """A program that is judged by what it prints may finish with `sys.exit()`."""
        if not effect.raised or "SystemExit" not in effect.raised.types:
            return effect
        by_output = bool(self.check) or planned.statements[statement].compare == "output"
        if by_output and self.wanted_error(statement) != "SystemExit":
            return effect._replace(raised=None)
        return effect

    def is_fit(self, planned: PlannedTest, effects: Sequence[Effect]) -> bool:
        """Whether the reference ended as this test allows, so that its outcome can be expected."""
        for index, effect in enumerate(effects):
            raised = self.settled(planned, index, effect).raised
            if effect.halted or (raised and self.wanted_error(index) not in raised.types):
                return False
        return True

    def difference(
        self, case: Case, statement: Statement, expected: Effect, actual: Effect
    ) -> About | None:
        """Between two answers, where there is no `check`."""
        if statement.compare != "output":
            if statement.as_repr:
                alike = expected.shown == actual.shown
            else:
                alike = not difference(expected.value, actual.value, self.options)
            if not alike:
                return "value"
        if statement.compare == "value" or expected.output == actual.output:
            return None
        return "output" if self.matching(case).difference(expected.output, actual.output) else None

    def given_to_check(self, expected: Effect, actual: Effect) -> dict[str, Any]:
        return {"result": actual.value, "output": actual.output, "expected": expected.value}

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        return work.explainer.explain(planned, miss, setup=self.setup)

    def example_rank(self, planned: PlannedTest, miss: Mismatch) -> tuple[bool, int]:
        """A failure that can be shrunk makes the best example, and failing that a short one."""
        code = sum(len(statement.source) for statement in planned.statements[: miss.statement + 1])
        return not self.domain, miss.case.size + code

    def best_example(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        return Reruns(self, planned, work).best_example(miss)

    def for_handout(self, planned: PlannedTest) -> PlannedTest:
        sent = tuple(decode(planned.cases[0].variables))
        test = type(self)(
            place=Place("", 0),
            loop=Loop("", sent, "") if self.loop else None,
            **{name: getattr(self, name) for name in self.PUBLIC},
        )
        checked = self._read_by_check if self.check else None
        cases = tuple(public_case(case, planned.statements, checked) for case in planned.cases)
        return PlannedTest(test, planned.statements, cases, planned.continues)

    def cautions(self, planned: PlannedTest, planning: Planning) -> Iterable[str]:
        if self.match != "numbers" or self.holds or self.pattern or self.check:
            return
        if planned.statements[0].compare != "value":
            outputs = (case.expected_effects()[0].output for case in planned.cases)
            if wordy := next((text for text in outputs if text and not has_numbers(text)), ""):
                yield f"The reference prints {clipped(wordy, 60)!r}, and any words will match that."

    def support_needed(self) -> set[str]:
        return self._read_by_check.difference(self.GIVEN_TO_CHECK, self.variables)

    @property
    def _read_by_check(self) -> set[str]:
        return names_read(f"({self.check}\n)") if self.check else set()

    @property
    def _checks_output(self) -> bool:
        return "output" in names_in(f"({self.check}\n)")


def case_test(test: Test) -> CaseTest:
    assert isinstance(test, CaseTest)
    return test


def _ending(wanted_error: str, expected: Effect, actual: Effect) -> About | None:
    """How the student's code failed to end as the reference did, if so."""
    if actual.halted:
        return "halted"
    if not expected.raised:
        return "raised" if actual.raised else None
    if not actual.raised:
        return "not raised"
    # A call that never got into the student's code has not raised anything of theirs.
    entered = bool(actual.raised.sites) or not expected.raised.sites
    return None if wanted_error in actual.raised.types and entered else "raised"
