"""Cuts a plan down to what a student may hold.

Each record is built anew from the fields that may stay, so that a field added later is left out
until someone decides otherwise.
"""

import json
from dataclasses import replace
from typing import Any

from grader.errors import Place
from grader.handout.excerpt import Excerpt, excerpt, names_read
from grader.plan.case import Case
from grader.plan.model import PartPlan, Plan, PlannedTest, ProblemPlan, Statement, digest_of
from grader.spec.model import Assignment, Design, Loop, Manual, Materials, Part, Test
from grader.spec.policy import Policy
from grader.values.codec import decode, encode

_NOWHERE = Place("", 0)
_GIVEN_TO_CHECK = {"result", "output", "expected"}


def public_plan(plan: Plan) -> Plan:
    problems, planned = [], {}
    for problem in plan.assignment.problems:
        whole = plan.problems[problem.name].parts
        cut = {
            part.id: _part_plan(part, whole[part.id]) for part in problem.parts if part.id in whole
        }
        parts = tuple(_part(part, cut.get(part.id, PartPlan())) for part in problem.parts)
        problems.append(replace(problem, parts=parts))
        planned[problem.name] = ProblemPlan(digest_of(parts, cut), cut)
    old, materials = plan.assignment, plan.materials
    policy = Policy(accept=old.policy.accept, renamed=old.policy.renamed)
    return Plan(
        Assignment(
            old.name, old.title, tuple(problems), policy, old.python, old.header, old.archive
        ),
        Materials(public_support(plan).source, materials.provided, materials.starter),
        planned,
    )


def public_support(plan: Plan) -> Excerpt:
    """What the public tests' `check`s need of support.py."""
    needed: set[str] = set()
    for test in (test for part in plan.assignment.parts for test in part.tests):
        if test.show == "public":
            variables = test.loop.names if test.loop else ()
            needed |= _read_by_check(test).difference(_GIVEN_TO_CHECK, variables)
    return excerpt(plan.materials.support, needed)


def _read_by_check(test: Test) -> set[str]:
    return names_read(f"({test.check}\n)") if test.check else set()


def _part_plan(part: Part, planned: PartPlan) -> PartPlan:
    tests = tuple(_planned(held) for held in planned.tests if held.test.show == "public")
    # A probe may be a graded test on loan, and it runs only once some test has passed.
    probe = (
        planned.probe if tests and planned.probe and planned.probe.test.show == "public" else None
    )
    return PartPlan(tests, probe and _planned(probe, _aliases(part.design)), planned.to_write)


def _part(part: Part, planned: PartPlan) -> Part:
    manual = part.manual
    return Part(
        part.id,
        _NOWHERE,
        part.points,
        part.title,
        part.bonus,
        part.functions,
        tuple(held.test for held in planned.tests),
        _design(part.design, planned.probe),
        all_or_nothing=part.all_or_nothing,
        manual=manual and Manual(manual.answer, "", manual.placeholder, manual.optional),
        limits=part.limits,
    )


def _aliases(design: Design) -> dict[str, str]:
    """A rule's expression may spell out the solution. Its values need only a name to go by."""
    sources = [rule.on for rule in design.require]
    sources += [source for rule in design.helpers for source in (rule.calls, rule.returns)]
    return {source: f"value {number}" for number, source in enumerate(filter(None, sources), 1)}


def _design(design: Design, probe: PlannedTest | None) -> Design:
    alias = _aliases(design) if probe else {}
    helpers = (
        replace(rule, calls=alias.get(rule.calls, ""), returns=alias.get(rule.returns, ""))
        for rule in design.helpers
    )
    return Design(
        design.cost,
        design.forbid,
        tuple(replace(rule, on=alias.get(rule.on, "")) for rule in design.require),
        tuple(helpers) if probe else (),
        probe.test if probe else None,
        design.unchanged,
        design.names,
        design.sequence,
        design.abstract,
    )


def _planned(planned: PlannedTest, aliases: dict[str, str] | None = None) -> PlannedTest:
    test = planned.test
    shown = Test(
        test.name,
        _NOWHERE,
        test.call,
        test.loop and Loop("", tuple(decode(planned.cases[0].variables)), ""),
        test.transcript,
        test.show,
        weight=test.weight,
        compare=test.compare,
        order=test.order,
        tolerance=test.tolerance,
        raises=test.raises,
        check=test.check,
        hint=test.hint,
        limits=test.limits,
    )
    checked = _read_by_check(test)
    cases = (
        Case(
            case.variables,
            _renamed(case.private, {name: name for name in checked}),
            case.typed,
            _renamed(case.wanted, aliases or {}),
            _expected(case, planned),
            case.steps,
        )
        for case in planned.cases
    )
    return PlannedTest(shown, planned.statements, tuple(cases))


def _renamed(values: str, names: dict[str, str]) -> str:
    """Only the values that `names` has a name for."""
    held = decode(values) if values else {}
    kept = {names[name]: value for name, value in held.items() if name in names}
    return encode(kept) if kept else ""


def _expected(case: Case, planned: PlannedTest) -> str:
    effects = zip(json.loads(case.expected[1:]), planned.statements, strict=True)
    return "=" + json.dumps(
        # With spaces, unlike any line that a worker writes: an equal line passes unexamined, and
        # one that lacks the reference's output must not.
        [_effect(written, statement, planned.test) for written, statement in effects]
    )


def _effect(written: list[Any], statement: Statement, test: Test) -> list[Any]:
    """Only as much of what the reference did as is compared."""
    padded: list[Any] = [*written, "", "", None]  # a worker writes a lone value when that is all
    value, output, shown, error = padded[:4]
    if error:
        types, _, sites = error
        # Of the traceback, all that counts is whether it reached into the solution.
        error = [types, "", [["", 0, ""]] if sites else []]
    return [
        value if test.check or statement.compare != "output" else None,
        output if statement.compare != "value" and not test.check else "",
        shown if statement.as_repr else "",
        error,
        None,
    ]
