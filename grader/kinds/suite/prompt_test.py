"""A suite of doctests, or of OK or Otter cases. The judge holds their answers, and compares."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.errors import Place
from grader.feedback.examples import explain_example
from grader.feedback.suites import CheckExplainer, read_report
from grader.findings import Failure
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.planning import Planning, Refused
from grader.kinds.protocol import TestKind
from grader.kinds.suite.assertions import compiled
from grader.kinds.suite.companions import companions
from grader.kinds.suite.examples import PromptCase, SuiteExample, agrees, code_in, printed
from grader.kinds.suite.program_setup import REFERENCE_STEPS, Budgets, arranged, with_sources
from grader.kinds.suite.refusals import missing_means, missing_module, reference_fails
from grader.kinds.suite.suite import SuiteTest
from grader.plan.case import Case
from grader.plan.display import clipped
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect, Halted, Result
from grader.runner.requests import Batch, Setup
from grader.runner.session import Session
from grader.spec.model import Problem
from grader.values.codec import encode
from grader.worker.requests import Call
from grader.worker.suites import PROMPT_FILE

_NO_VARIABLES = encode({})
_NO_EFFECT = Effect(halted=Halted("garbled", []))


@dataclass(frozen=True)
class PromptTest(SuiteTest):
    TAG = "prompt"

    cases: tuple[PromptCase, ...] = ()  # in one of its tests: that one alone
    left_out: tuple[str, ...] = ()

    def as_found(self, name: str) -> "PromptTest":
        members = (test for test in self._members() if test.name == name)
        return next(members, replace(self, name=name, show="secret"))

    def plan(self, planning: Planning) -> Iterable[PlannedTest]:
        self.check_patterns([case.name for case in self.cases])
        planned = [PlannedTest(test, (), (Case(_NO_VARIABLES),)) for test in self._members()]
        self.check_weights(planned, planning.part.points)
        planned[0] = replace(planned[0], test=replace(_own(planned[0]), left_out=self.left_out))
        if not planning.reference.has(planning.problem):
            self._check_imports(planning)
            return planned
        try:
            return list(self._solved(planned, planning))
        except Refused as alone:
            # OK and doctest run a file's cases in one process, so they may lean on one another.
            linked = [replace(each, continues=index > 0) for index, each in enumerate(planned)]
            try:
                return list(self._solved(linked, planning))
            except Refused:
                raise alone from None

    def _check_imports(self, planning: Planning) -> None:
        """With no reference to fail for want of a module, the whole class would."""
        files = [*planning.problem.files, *planning.materials.starter]
        students = {word for file in files for word in file.removesuffix(".py").split("/")}
        tops = {name.split(".")[0] for name in self.modules if students & set(name.split("."))}
        for module in self.modules:
            if module.split(".")[0] not in tops:
                raise Refused(missing_module(module), mismatch=False)

    def _members(self) -> Iterator["PromptTest"]:
        for number, case in enumerate(self.cases, 1):
            if self.is_chosen(case.name):
                member = self.member(
                    case.name,
                    place=Place(case.file, case.line),
                    show="graded" if case.hidden and self.show == "public" else self.show,
                    weight=case.weight,
                    hint=case.hint or self.hint,
                    ignore=self.ignore,
                    cases=(replace(case, file=""),),
                )
                is_secret = member.show == "secret"
                yield replace(member, name=f"secret case {number}") if is_secret else member

    def _solved(self, tests: Sequence[PlannedTest], planning: Planning) -> Iterator[PlannedTest]:
        reference, problem = planning.reference, planning.problem
        setup = reference.setup(problem)
        program = with_sources(setup.program, planning.materials.reference)
        setup = self._arrange(replace(setup, program=program), problem)
        for planned in tests:
            test = _own(planned)
            result = test._run(planned, reference.session, setup, REFERENCE_STEPS, count=True)
            if miss := test._mismatch(planned, result):
                raise test._refusal(miss, planning)
            yield replace(planned, cases=(Case(_NO_VARIABLES, steps=result.steps),))

    def _refusal(self, miss: Mismatch, planning: Planning) -> Refused:
        if cause := missing_means(miss.actual):
            return Refused(cause, mismatch=False, place=self.place)
        example, how = self.cases[0].examples[miss.statement], ""
        if not (miss.actual.raised or miss.actual.halted):
            texts = example.source, miss.actual.output or "nothing", example.want or "nothing"
            source, got, want = (clipped(text.strip()) for text in texts)
            how = f"`{source}` gives {got}, and the test wants {want}"
        report = read_report(miss.actual)
        return reference_fails(self.name, miss.actual, report, self.place, planning, how)

    def run(self, planned: PlannedTest, work: PartUnderTest, *, to_first_failure: bool) -> TestRun:
        if self.TAG not in work.notes:
            work.notes[self.TAG] = self.whole(work)._arrange(work.setup, work.problem), Budgets()
        setup, budgets = work.notes[self.TAG]
        steps = budgets.steps(planned, hurried=to_first_failure)
        result = self._run(planned, work.session, setup, steps)
        budgets.note(result)
        run = TestRun(planned)
        run.add(self._mismatch(planned, result), result.events)
        return run

    def _arrange(self, setup: Setup, problem: Problem) -> Setup:
        program = arranged(setup.program, problem, self.files, self.installed)
        return replace(setup, program=program, preload=self.heavy_packages())

    def _run(
        self, planned: PlannedTest, session: Session, setup: Setup, steps: int, count: bool = False
    ) -> Result:
        (case,) = self.cases
        statements = [(_code(each, case), _may_raise(each, case)) for each in case.examples]
        batch = Batch(
            self.name,
            self.limits,
            "prompt",
            {"statements": statements},
            continues=planned.continues,
            secret=self.show == "secret",
            keep_output=True,
            count=count,
        )
        (result,) = session.run(setup, batch, [Call(_NO_VARIABLES, "", steps)])
        return result

    def _mismatch(self, planned: PlannedTest, result: Result) -> Mismatch | None:
        (case,), effects = self.cases, result.effects
        for index, example in enumerate(case.examples):
            effect = effects[index] if index < len(effects) else _NO_EFFECT
            if not agrees(example, effect, read_report(effect), case.rules, self.ignore):
                return Mismatch(planned.cases[0], index, "output", Effect(), effect)
        return None

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        (case,), effect = self.cases, miss.actual
        explainer = CheckExplainer(work.part, work.program, work.explainer.readiness)
        report, example = read_report(effect), case.examples[miss.statement]
        if case.rules == "function":
            inside = replace(report, places=report.places[-1:])
            return explainer.explain(effect, inside, {PROMPT_FILE: example.source})
        sources = [each.source for each in case.examples[: miss.statement + 1]]
        effect = effect._replace(output=printed(effect, self.ignore))
        return explain_example(
            explainer, sources, example.error or example.want, bool(example.error), effect, report
        )

    def handed_out(self, public: Sequence[PlannedTest]) -> Iterable[TestKind]:
        code = code_in([_own(planned).cases[0] for planned in public])
        files = companions({".py": code}, self.files, self.files.__getitem__)
        return [self.public_copy(files=files)] if public else []

    def cautions(self, planned: PlannedTest, planning: Planning) -> Iterator[str]:
        yield from self.left_out


def _own(planned: PlannedTest) -> PromptTest:
    assert isinstance(planned.test, PromptTest)
    return planned.test


def _code(example: SuiteExample, case: PromptCase) -> bytes:
    try:
        return compiled(example.source, PROMPT_FILE, at_prompt=case.rules != "function")
    except (SyntaxError, ValueError):  # which may be just what the example is to show
        return compiled(f"exec({example.source!r})", PROMPT_FILE)


def _may_raise(example: SuiteExample, case: PromptCase) -> bool:
    """Told to the worker, so for OK, which may name an error bare, it must say little."""
    return bool(example.error) or (case.rules == "ok" and bool(example.want))
