"""Cuts a plan down to what a student may hold.

Each record is built anew from the fields that may stay, so that a field added later is left out
until someone decides otherwise.
"""

from dataclasses import replace

from grader.errors import Place
from grader.handout.excerpt import Excerpt, excerpt
from grader.kinds.protocol import kind_of
from grader.plan.model import PartPlan, Plan, PlannedTest, ProblemPlan, digest_of
from grader.plan.public_case import renamed
from grader.rules.protocol import rules_of
from grader.spec.model import AssignmentSpec, Design, Manual, Materials, Part, Test
from grader.spec.policy import Policy

_NOWHERE = Place("", 0)


def public_plan(plan: Plan) -> Plan:
    problems, planned = [], {}
    for problem in plan.assignment.problems:
        whole = plan.problems[problem.name].parts
        cut = {
            part.id: _part_plan(part, whole[part.id]) for part in problem.parts if part.id in whole
        }
        parts = tuple(
            _part(part, whole.get(part.id, PartPlan()), cut.get(part.id, PartPlan()))
            for part in problem.parts
        )
        problems.append(replace(problem, parts=parts))
        planned[problem.name] = ProblemPlan(digest_of(parts, cut), cut)
    old, materials = plan.assignment, plan.materials
    policy = Policy(accept=old.policy.accept, renamed=old.policy.renamed)
    return Plan(
        AssignmentSpec(
            old.name, old.title, tuple(problems), policy, old.python, old.header, old.archive
        ),
        Materials(public_support(plan).source, materials.provided, materials.starter),
        planned,
    )


def public_support(plan: Plan) -> Excerpt:
    """What the public tests' `check`s need of support.py."""
    needed: set[str] = set()
    for part in plan.assignment.parts:
        for test in part.tests:
            if test.show == "public":
                needed |= kind_of(test).support_needed()
    for problem in plan.problems.values():
        for part_plan in problem.parts.values():
            for planned in part_plan.for_rules.values():
                needed |= kind_of(planned.test).support_needed()
    return excerpt(plan.materials.support, needed)


def _part_plan(part: Part, planned: PartPlan) -> PartPlan:
    public = [each for each in planned.tests if each.test.show == "public"]
    tests = tuple(kind_of(each.test).for_handout(each) for each in public)
    # A probe may be a graded test on loan, and it runs only once some test has passed.
    probe = None
    if tests and planned.probe and planned.probe.test.show == "public":
        probe = _public_cases(planned.probe, _aliases(part.design))
    for_rules = {tag: _public_cases(cases, None) for tag, cases in planned.for_rules.items()}
    return PartPlan(tests, probe, planned.to_write, for_rules)


def _tests(part: Part, whole: PartPlan) -> tuple[Test, ...]:
    tests: list[Test] = []
    public = [each for each in whole.tests if each.test.show == "public"]
    for test in part.tests:
        own = [each for each in public if part.written_as(each.test.name) is test]
        tests += kind_of(test).handed_out(own)
    return tuple(tests)


def _part(part: Part, whole: PartPlan, planned: PartPlan) -> Part:
    manual = part.manual
    return Part(
        part.id,
        _NOWHERE,
        part.points,
        part.title,
        part.bonus,
        part.functions,
        _tests(part, whole),
        _design(part.design, planned.probe),
        all_or_nothing=part.all_or_nothing,
        manual=manual and Manual(manual.answer, "", manual.placeholder, manual.optional),
        limits=part.limits,
    )


def _aliases(design: Design) -> dict[str, str]:
    """A rule's expression may spell out the solution. Its values need only a name to go by."""
    sources = [source for rule in rules_of(design) for source in rule.probed]
    return {source: f"value {number}" for number, source in enumerate(sources, 1)}


def _design(design: Design, probe: PlannedTest | None) -> Design:
    aliases = _aliases(design) if probe else {}
    rules = [rule.for_handout(aliases) for rule in rules_of(design)]
    kept = [rule for rule in rules if rule and (probe or not rule.needs_probe)]
    return Design(tuple(kept), probe.test if probe else None)


def _public_cases(planned: PlannedTest, aliases: dict[str, str] | None) -> PlannedTest:
    """With the values that rules want of each case, under their `aliases` if they have any."""
    public = kind_of(planned.test).for_handout(planned)
    cases = []
    for case, whole in zip(public.cases, planned.cases, strict=True):
        wanted = whole.wanted if aliases is None else renamed(whole.wanted, aliases)
        cases.append(replace(case, wanted=wanted))
    return replace(public, cases=tuple(cases))
