"""Runs every check of one assignment, on all cores."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from grader.errors import GraderError
from grader.grading.classroom import Progress
from grader.grading.pool import map_unordered
from grader.language.loader import load_assignment
from grader.plan.model import Plan
from grader.plan.support import BrokenValidator
from grader.planner.build import ReferenceMismatch, build_plan
from grader.runner.runner import Runner
from grader.spec.course import Location, course_secrets, load_materials
from grader.spec.variants import load_variants
from grader.verify.baseline import check_reference, check_second_plan, check_starter
from grader.verify.comparisons import check_comparisons
from grader.verify.constants import check_constants
from grader.verify.context import VerifyContext
from grader.verify.equivalents import load_equivalents
from grader.verify.fairness import check_fairness
from grader.verify.limits import check_limits
from grader.verify.model import Finding, Verification
from grader.verify.mutant_checks import check_coverage, check_mutant, find_suspects
from grader.verify.validators import check_validators
from grader.verify.variants import check_variant

_MEND_CHECK = "A student who answered so would get no score. Make `check` refuse such answers."


@dataclass(frozen=True)
class _Task:
    subject: str
    check: Callable[[VerifyContext], Iterable[Finding]]


def _unseen(total: int) -> contextlib.AbstractContextManager[Callable[[], None]]:
    return contextlib.nullcontext(lambda: None)


def verify(
    location: Location, jobs: int | None = None, progress: Progress = _unseen
) -> Verification:
    """Raises SpecError for a malformed spec, variant or record. Nothing cached is used."""
    assignment = load_assignment(location)
    variants = load_variants(location, assignment)
    records = load_equivalents(location)
    try:
        with Runner(course_secrets(location)) as runner:
            plan = build_plan(assignment, load_materials(location), runner)
    except ReferenceMismatch as error:
        mismatches = (
            Finding(
                "reference", fault.cause.partition(":")[0], "failed", fault.cause, "", fault.place
            )
            for fault in error.faults
        )
        return Verification(location.name, tuple(mismatches), finished=False)

    baseline = [
        _Task("the reference", check_reference),
        _Task("a second plan", check_second_plan),
        _Task("the starter", check_starter),
    ]
    findings = _run(location, plan, baseline, jobs, _unseen)
    if any(finding.state == "failed" and finding.check != "starter" for finding in findings):
        return Verification(location.name, tuple(findings), finished=False)

    with contextlib.closing(VerifyContext(location, plan)) as context:
        suspects = list(find_suspects(context, records))
        stale = list(check_coverage(context, suspects, records))
    tasks = [
        *(_Task(each.name, partial(check_variant, variant=each)) for each in variants),
        *(_Task(id, partial(check_fairness, id=id)) for id in context.parts),
        *(_Task(id, partial(check_comparisons, id=id)) for id in context.parts),
        *(_Task(id, partial(check_validators, id=id)) for id in context.parts),
        *(_Task(f"a constant for {id}", partial(check_constants, id=id)) for id in context.parts),
        *(_Task(each.name, partial(check_mutant, suspect=each)) for each in suspects),
    ]
    findings += [*check_limits(plan), *_run(location, plan, tasks, jobs, progress), *stale]
    return Verification(location.name, tuple(findings))


def _run(
    location: Location, plan: Plan, tasks: list[_Task], jobs: int | None, progress: Progress
) -> list[Finding]:
    done = {}
    with (
        contextlib.closing(VerifyContext(location, plan)) as context,
        progress(len(tasks)) as advance,
    ):
        work = partial(_carry_out, context)
        for index, findings in map_unordered(work, list(enumerate(tasks)), jobs, _give_up):
            done[index] = findings
            advance()
    return list(_each_crash_once(finding for index in sorted(done) for finding in done[index]))


def _each_crash_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Every wrong solution that is tried may run into the same broken `check`."""
    told = set()
    for finding in findings:
        if finding.detail.endswith(_MEND_CHECK):
            if finding.message in told:
                continue
            told.add(finding.message)
        yield finding


def _carry_out(context: VerifyContext, numbered: tuple[int, _Task]) -> tuple[int, list[Finding]]:
    index, task = numbered
    try:
        return index, list(task.check(context))
    except BrokenValidator as error:
        detail = f"{error.crash or error}\n{_MEND_CHECK}"
        return index, [Finding("validators", task.subject, "failed", str(error), detail)]


def _give_up(numbered: tuple[int, _Task]) -> tuple[int, list[Finding]]:
    raise GraderError(f"The process that was checking {numbered[1].subject} died.")
