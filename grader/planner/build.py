"""Builds the plan: generates each test's cases, and has the reference solve them."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from grader.errors import Fault, Place, SpecError
from grader.identity import code_digest
from grader.plan.case import Case
from grader.plan.display import call_text, clipped
from grader.plan.model import PartPlan, Plan, PlannedTest, ProblemPlan, Statement, digest_of
from grader.plan.reference import Reference
from grader.plan.support import SUPPORT, Support
from grader.plan.transcripts import Disagreement, settle
from grader.plan.verdict import BrokenValidator, ends_normally, examine
from grader.planner.generate import Generated
from grader.records import from_json, to_json
from grader.runner.messages import Result
from grader.runner.program import Sources
from grader.runner.runner import Runner
from grader.sandbox.process import Stopped, Worker
from grader.spec.model import Assignment, Materials, Part, Problem, Test
from grader.values.codec import opaque_within

_GENERATOR_MEGABYTES = 4096
_GENERATOR_SECONDS = 60
_BORROWED_PROBES = 12  # the cases taken from a test, where the part has no probe of its own

Remember = Callable[[str, Callable[[], ProblemPlan]], ProblemPlan]


class ReferenceMismatch(SpecError):
    """The spec is well formed, but its own reference does not pass it."""


class _Refused(Exception):
    def __init__(self, cause: str, *, place: Place | None = None, mismatch: bool = True) -> None:
        self.cause, self.place, self.mismatch = cause, place, mismatch


def build_plan(
    assignment: Assignment,
    materials: Materials,
    runner: Runner,
    remember: Remember = lambda digest, build: build(),
) -> Plan:
    """Raises SpecError with every test that cannot be planned. `remember` may be a cache."""
    shared = digest_of(materials, assignment.python, code_digest(), sys.version)
    planner = _Planner(assignment, materials, runner)
    problems, errors = {}, []
    try:
        for problem in assignment.problems:
            digest = digest_of(problem, shared)
            try:
                problems[problem.name] = remember(digest, planner.builder(problem, digest))
            except SpecError as error:
                errors.append(error)
    finally:
        planner.close()
    if errors:
        raise _merged(errors)
    return Plan(assignment, materials, problems)


def _merged(errors: list[SpecError]) -> SpecError:
    mismatches = all(isinstance(error, ReferenceMismatch) for error in errors)
    faults = [fault for error in errors for fault in error.faults]
    return ReferenceMismatch(faults) if mismatches else SpecError(faults)


class _Planner:
    def __init__(self, assignment: Assignment, materials: Materials, runner: Runner) -> None:
        self._materials = materials
        self._runner = runner
        self._reference = Reference(runner, assignment, materials)
        self._starter = Sources(runner, assignment, materials.starter, materials.provided)
        self._support = Support(materials.support, materials.provided)
        self._generator: Worker | None = None
        self._errors: list[SpecError] = []

    def close(self) -> None:
        self._reference.close()
        self._end_generator()

    def builder(self, problem: Problem, digest: str) -> Callable[[], ProblemPlan]:
        return lambda: self._problem(problem, digest)

    def _problem(self, problem: Problem, digest: str) -> ProblemPlan:
        self._errors = []
        if not all(part.manual for part in problem.parts):
            self._prime_generator()  # for each problem anew, whichever others were cached
        parts = {part.id: self._part(problem, part) for part in problem.parts if not part.manual}
        if self._errors:
            raise _merged(self._errors)
        return ProblemPlan(digest, parts)

    def _part(self, problem: Problem, part: Part) -> PartPlan:
        self._reference.start_afresh(problem)  # as a student's code does for each part
        # Secret tests run last, so that nothing that a student can see comes after them.
        in_order = sorted(part.tests, key=lambda test: test.show == "secret")
        tests = tuple(planned for test in in_order for planned in self._try(problem, part, test))
        probe = None
        if part.design.probe and not self._errors:
            rules = part.design
            wanted = [rule.on for rule in rules.require]
            wanted += [source for rule in rules.helpers for source in (rule.calls, rule.returns)]
            self._reference.start_afresh(problem)
            probes = self._try(problem, part, part.design.probe, tuple(filter(None, wanted)))
            probe = next(probes, None)
        return PartPlan(tests, probe, self._to_write(problem, part))

    def _try(
        self, problem: Problem, part: Part, test: Test, wanted: tuple[str, ...] | None = None
    ) -> Iterator[PlannedTest]:
        try:
            cases = self._generate(part, test, wanted or ())
            if wanted is not None and test in part.tests:
                cases = cases[:: -(-len(cases) // _BORROWED_PROBES)]
            yield self._solve(problem, test, cases)
        except _Refused as refused:
            fault = Fault(refused.place or test.place, f"{part.id}: {refused.cause}")
            self._errors.append((ReferenceMismatch if refused.mismatch else SpecError)([fault]))

    def _generate(self, part: Part, test: Test, wanted: tuple[str, ...]) -> tuple[Case, ...]:
        generator = self._generator or self._prime_generator()
        seed = f"{part.id}/{test.name}"
        generator.send({"test": to_json(test), "seed": seed, "wanted": wanted})
        cases: list[Case] = []
        try:
            while (some := from_json(Generated, generator.receive(_GENERATOR_SECONDS))).cases:
                cases += some.cases
        except Stopped as stop:
            self._end_generator()
            raise _Refused(f"Making the cases did not finish ({stop}).", mismatch=False) from stop
        if some.fault:
            support = Path(test.place.file).with_name(SUPPORT)
            where = f" (in {support}:{some.support_line})" if some.support_line else ""
            raise _Refused(f"Cannot make the cases: {some.fault}{where}.", mismatch=False)
        return tuple(cases)

    def _prime_generator(self) -> Worker:
        self._generator = self._generator or self._runner.sandbox.start_trusted(
            "grader.planner.generate:serve", memory=_GENERATOR_MEGABYTES
        )
        materials = self._materials
        self._generator.send({"support": materials.support, "provided": materials.provided})
        return self._generator

    def _end_generator(self) -> None:
        if self._generator:
            self._generator.close()
        self._generator = None

    def _solve(self, problem: Problem, test: Test, cases: tuple[Case, ...]) -> PlannedTest:
        if test.transcript:
            return self._solve_transcript(problem, test, cases)
        planned = PlannedTest(test, (Statement(test.call, test.compare),), cases)
        solved = self._reference.solve(problem, planned, planned.batch)
        for case, result in solved:
            if cause := self._unfit(planned, case, result):
                raise _Refused(
                    f"For `{clipped(call_text(test.call, case))}`, {cause}{self._hint(problem)}"
                )
        if test.raises and not any(result.effects[0].raised for _, result in solved):
            raise _Refused(f"The reference never raises {test.raises} in this test.")
        return replace(planned, cases=tuple(case for case, _ in solved))

    def _solve_transcript(
        self, problem: Problem, test: Test, cases: tuple[Case, ...]
    ) -> PlannedTest:
        sources = [example.source for example in test.transcript]
        trial = PlannedTest(test, tuple(Statement(held, "both", True) for held in sources), cases)
        case, result = self._reference.solve(problem, trial, trial.batch)[0]
        if result.halted:
            raise _Refused(
                f"The reference was stopped in this transcript ({result.halted.reason})."
            )
        try:
            lines = zip(test.transcript, result.effects, strict=True)
            statements = tuple(settle(test, example, effect) for example, effect in lines)
        except Disagreement as disagreement:
            raise _Refused(f"{disagreement}{self._hint(problem)}") from None
        return PlannedTest(test, statements, (case,))

    def _unfit(self, planned: PlannedTest, case: Case, result: Result) -> str:
        """Why the reference's outcome cannot serve as the expected one."""
        test, statement, effect = planned.test, planned.statements[0], result.effects[0]
        if effect.halted:
            return f"the reference was stopped ({effect.halted.reason})."
        if effect.raised and not ends_normally(test, statement, effect):
            if test.raises.rpartition(".")[2] in effect.raised.types:
                return ""
            kind, sites = effect.raised.types[0], effect.raised.sites
            where = f" at {sites[-1][0]}:{sites[-1][1]}" if sites else ""
            return (
                f"the reference raises {kind}{where}: {effect.raised.message}. "
                f"If it should, add `raises: {kind}`."
            )
        if test.check:
            try:
                refused = examine(planned, case, result.effects, self._support)
            except BrokenValidator as error:
                cause = error.__cause__
                raise _Refused(
                    f"`check` is broken: {cause!r}" if cause else str(error), mismatch=False
                ) from error
            return (
                f"`check` does not give True for the reference. {refused.refusal}"
                if refused
                else ""
            )
        if statement.compare != "output" and b'{"opaque":' in result.line:
            for opaque in opaque_within(effect.value):
                if opaque.text.startswith("<") and ":" not in opaque.text:
                    return (
                        f"the reference gives {opaque.text}, which cannot be compared. "
                        "Make the call give plain data, such as a list or an attribute."
                    )
        return ""

    def _hint(self, problem: Problem) -> str:
        """What went wrong while the reference was loading, which is often the real cause."""
        program = self._reference.program(problem)
        for path, outline in program.outlines.items():
            for fault in outline.faults:
                return f" The reference has a syntax error at {path}:{fault.line}: {fault.sentence}"
        for (path, line), skipped in program.skipped.items():
            cause = skipped.halted or (skipped.raised and skipped.raised.message)
            return f" While the reference loaded, {path}:{line} failed: {cause}."
        return ""

    def _to_write(self, problem: Problem, part: Part) -> tuple[str, ...]:
        starters = [
            self._starter.outline(name) for name in problem.files if name in self._starter.files
        ]
        left = []
        for name in part.functions:
            solved = self._reference.program(problem).find(name)
            given = starters[0].find(name) if starters else None
            if solved and solved[1].started and not (given and given.shape == solved[1].shape):
                left.append(name)
        return tuple(left)
