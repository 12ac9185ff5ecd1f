"""The checks that the others rest on: the reference, the starter, and two runs that agree."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from grader.errors import Place, SpecError
from grader.findings import Findings, PartFindings, StyleFault, Violation
from grader.intake.model import Receipt
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest
from grader.planner.build import build_plan
from grader.runner.runner import Runner
from grader.scoring.model import Judged, PartGrade
from grader.scoring.points import display
from grader.scoring.score import score
from grader.spec.course import course_secrets
from grader.verify.context import VerifyContext, fault_state, has_costly_violation
from grader.verify.model import Finding, State, counted_by_cell, place_text

_SEED_IT = "Draw from `random` itself, which is seeded, and not from the clock or the system."


def check_reference(context: VerifyContext) -> Iterator[Finding]:
    first, second = (context.judge_in_full(context.plan.materials.reference) for _ in range(2))
    for graded in _graded(context, first):
        part, found = graded.part, graded.findings
        if part.manual or not (part.suite or context.has_reference(part.id)):
            continue  # a part that is only about style needs no reference
        if not context.has_reference(part.id):
            message = "There is no reference, so nothing shows that the suite can be passed."
            yield Finding("reference", part.id, "warning", message, place=part.place)
        elif found.correct and graded.score == part.points and not has_costly_violation(found):
            notes = [_placed(each, first.sources) for each in found.violations]
            message = "The reference breaks a design rule that costs nothing." if notes else ""
            state: State = "warning" if notes else "passed"
            yield Finding("reference", part.id, state, message, "\n".join(notes), part.place)
        else:
            message = f"The reference earns {_points(graded)}. Correct it, or the spec."
            reasons = [account(found, first.sources), *(each.reason for each in graded.deductions)]
            detail = "\n".join(filter(None, reasons))
            yield Finding("reference", part.id, "failed", message, detail, part.place)
    yield _compare_judgings(first, second)


def check_starter(context: VerifyContext) -> Iterator[Finding]:
    if not context.plan.materials.starter:
        return
    for graded in _graded(context, context.judge_in_full(context.plan.materials.starter)):
        part = graded.part
        if graded.score is None:
            message = "The starter counts as an answer. Describe its filler in `placeholder`."
            yield Finding("starter", part.id, "failed", message, place=part.place)
        elif graded.score:
            won = [f"`{test.name}`" for test in graded.findings.tests if test.earns and test.weight]
            detail = (
                f"It passes {', '.join(won)}.\n"
                "Add cases that it fails, give those tests `weight: 0`, or take the answer out."
            )
            message = f"The starter earns {_points(graded)}."
            yield Finding("starter", part.id, fault_state(part), message, detail, part.place)
        else:
            yield Finding("starter", part.id)


def check_second_plan(context: VerifyContext) -> Iterator[Finding]:
    plan = context.plan
    try:
        with Runner(course_secrets(context.location)) as runner:
            again = build_plan(plan.assignment, plan.materials, runner)
    except SpecError as error:
        message = "The spec could be planned once, but not a second time."
        yield Finding("repeatable", "plan", "failed", message, f"{error}\n{_SEED_IT}")
        return
    for id, (problem, part) in context.parts.items():
        one, other = context.planned(id), again.problems[problem.name].parts[id]
        pairs = zip((*one.tests, one.probe), (*other.tests, other.probe), strict=True)
        changed = [(a, b) for a, b in pairs if a and b and _difference(a, b)]
        if changed:
            test = changed[0][0].test
            message = f"In `{test.name}`, {_difference(*changed[0])}"
            yield Finding("repeatable", id, "failed", message, _SEED_IT, test.place)
        else:
            yield Finding("repeatable", id, place=part.place)


def _placed(fault: Violation | StyleFault, sources: Mapping[str, str]) -> str:
    cell, line = counted_by_cell(fault.file, sources.get(fault.file, ""), fault.line)
    return f"{place_text(Place(fault.file, line), cell)}: {fault.message}"


def account(found: PartFindings, sources: Mapping[str, str]) -> str:
    """A part's first failure and its costly violations, for staff."""
    lines = [_placed(violation, sources) for violation in found.violations if violation.cost]
    faults = [fault for violation in found.violations for fault in violation.faults]
    lines += [f"  {_placed(fault, sources)}" for fault in faults]
    for test in found.tests:
        if failure := test.failure:
            shown = {"call": failure.call, "expected": failure.expected, "got": failure.actual}
            evidence = [f"  {label}: {clipped(text)}" for label, text in shown.items() if text]
            return "\n".join(
                [f"{found.id} fails `{test.name}`: {failure.message}", *evidence, *lines]
            )
    return "\n".join(lines)


def _graded(context: VerifyContext, findings: Findings) -> tuple[PartGrade, ...]:
    judged = Judged(Receipt("staff"), findings)
    return score(context.plan.assignment, judged, enforce_policy=False).parts


def _points(graded: PartGrade) -> str:
    return f"{display(graded.score or Fraction(0))} of {display(graded.part.points)}"


def _compare_judgings(first: Findings, second: Findings) -> Finding:
    if not (first.repeatable and second.repeatable):
        message = "The reference ran into a time limit. Make it faster, or raise `seconds`."
        return Finding("repeatable", "judging", "failed", message)
    differing = [a.id for a, b in zip(first.parts, second.parts, strict=True) if a != b]
    if differing:
        message = f"Two judgings of the reference differ in {', '.join(differing)}."
        return Finding("repeatable", "judging", "failed", message, _SEED_IT)
    return Finding("repeatable", "judging")


def _difference(one: PlannedTest, other: PlannedTest) -> str:
    inputs = [
        [
            (case.variables, case.private, case.typed, case.given, case.wanted)
            for case in planned.cases
        ]
        for planned in (one, other)
    ]
    if inputs[0] != inputs[1]:
        return "a second run makes other cases."
    for case, twin in zip(one.cases, other.cases, strict=True):
        if case.expected != twin.expected:
            call = clipped(call_text(one.statements[-1].source, case))
            return f"the reference gives another answer for `{call}` on a second run."
    return ""
