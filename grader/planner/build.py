"""Builds the plan: generates each test's cases, and has the reference solve them."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from grader.errors import Fault, Place, SpecError
from grader.identity import code_digest, package_folders_digest
from grader.kinds.case_kind import case_test
from grader.kinds.planning import Planning, Refused
from grader.kinds.protocol import kind_of
from grader.plan import files_read
from grader.plan.model import PartPlan, Plan, PlannedTest, ProblemPlan, digest_of
from grader.plan.notebook_packages import require_notebook_packages
from grader.plan.packages import require_packages
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.rules.protocol import rules_of
from grader.runner.program import Sources
from grader.runner.runner import Runner
from grader.spec.model import AssignmentSpec, Materials, Part, Problem

_BORROWED_PROBES = 12  # the cases taken from a test, where the part has no probe of its own


@dataclass(frozen=True)
class BuiltPlan:
    """A problem's plan, which holds for as long as these files are unchanged."""

    plan: ProblemPlan
    files_read: dict[str, str]


Remember = Callable[[str, Callable[[], BuiltPlan]], BuiltPlan]


class ReferenceMismatch(SpecError):
    """The spec is well formed, but its own reference does not pass it."""


def build_plan(
    assignment: AssignmentSpec,
    materials: Materials,
    runner: Runner,
    remember: Remember = lambda digest, build: build(),
) -> Plan:
    """Raises SpecError with every test that cannot be planned. `remember` may be a cache."""
    require_notebook_packages(assignment, materials)
    require_packages(assignment)
    if not any(part.tested_file for part in assignment.parts):
        materials = replace(materials, variants={})
    environment = code_digest(), sys.version, package_folders_digest()
    shared = digest_of(materials, assignment.python, environment)
    planner = _Planner(assignment, materials, runner)
    problems, errors = {}, []
    try:
        for problem in assignment.problems:
            digest = digest_of(problem, shared)
            try:
                built = remember(digest, partial(planner.problem, problem, digest))
                problems[problem.name] = built.plan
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
    def __init__(self, assignment: AssignmentSpec, materials: Materials, runner: Runner) -> None:
        self._materials = materials
        self._reference = Reference(runner, assignment, materials)
        self._starter = Sources(runner, assignment, materials.starter, materials.provided)
        self._support = Support(runner, materials)

    def close(self) -> None:
        self._reference.close()
        self._support.close()

    def problem(self, problem: Problem, digest: str) -> BuiltPlan:
        self._support.reload()  # for each problem anew, whichever others were cached
        parts, errors = {}, []
        for part in problem.parts:
            try:
                if not part.manual:
                    parts[part.id] = self._part(problem, part)
            except SpecError as error:
                errors.append(error)
        if errors:
            raise _merged(errors)
        # Those of earlier problems too, since a module is imported only once.
        files = dict(self._support.files_read)
        read = tuple(sorted(files_read.digests(files)))
        return BuiltPlan(ProblemPlan(digest_of(digest, read), parts, read), files)

    def _part(self, problem: Problem, part: Part) -> PartPlan:
        planning = Planning(problem, part, self._materials, self._reference, self._support)
        try:
            tests = _plan_tests(planning, continuing=False)
        except ReferenceMismatch as mismatch:
            # In format 1, a test could lean on what the earlier tests of its part left behind.
            try:
                tests = _plan_tests(planning, continuing=True)
            except SpecError:
                raise mismatch from None
        for_rules = _plan_rules(planning)
        return PartPlan(tests, _plan_probe(planning), self._to_write(problem, part), for_rules)

    def _to_write(self, problem: Problem, part: Part) -> tuple[str, ...]:
        starters = [
            self._starter.outline(name) for name in problem.files if name in self._starter.files
        ]
        left = []
        for name in part.functions:
            solved = self._reference.program(problem).find(name)
            given = starters[0].find(name) if starters else None
            if solved:
                is_left = solved[1].started and not (given and given.shape == solved[1].shape)
            else:
                is_left = not self._reference.has(problem) and not (given and given.started)
            if is_left:
                left.append(name)
        return tuple(left)


def _plan_tests(planning: Planning, *, continuing: bool) -> tuple[PlannedTest, ...]:
    planned: list[PlannedTest] = []
    errors = []
    # Secret tests run last, so that nothing that a student can see comes after them.
    in_order = sorted(planning.part.tests, key=lambda test: test.show == "secret")
    for index, test in enumerate(in_order):
        try:
            planned += kind_of(test).plan(replace(planning, continues=continuing and index > 0))
        except Refused as refused:
            errors.append(_error(refused, planning.part, test.place))
    if errors:
        raise _merged(errors)
    return tuple(planned)


def _plan_rules(planning: Planning) -> dict[str, PlannedTest]:
    part, planned = planning.part, {}
    for rule in rules_of(part.design):
        try:
            if cases := rule.plan(planning):
                planned[rule.TAG] = cases
        except Refused as refused:
            raise _error(refused, part, part.place) from None
    return planned


def _plan_probe(planning: Planning) -> PlannedTest | None:
    part = planning.part
    if part.design.probe is None:
        return None
    probe = case_test(part.design.probe)
    wanted = tuple(source for rule in rules_of(part.design) for source in rule.probed)
    try:
        cases = planning.cases(probe, replace(probe.recipe(probe.sources), wanted=wanted))
        if probe in part.tests:
            cases = cases[:: math.ceil(len(cases) / _BORROWED_PROBES)]
        return probe.solve(cases, planning)
    except Refused as refused:
        raise _error(refused, part, probe.place) from None


def _error(refused: Refused, part: Part, place: Place) -> SpecError:
    faults = [Fault(refused.place or place, f"{part.id}: {refused.cause}")]
    return ReferenceMismatch(faults) if refused.mismatch else SpecError(faults)
