"""Gives a part its design rules, and the probe on which some of them are observed."""

from collections.abc import Collection
from dataclasses import replace

from grader.kinds.call import CallTest
from grader.kinds.case_kind import CaseTest
from grader.kinds.run import RunTest
from grader.rules.registry import RULES
from grader.rules.written_keys import WrittenPart
from grader.spec.inherited_keys import Scope
from grader.spec.model import Design, Part, Problem
from grader.spec.shapes import Fields
from grader.spec.trusted_names import TrustedNames


def with_design(
    problem: Problem,
    part: Part,
    fields: Fields,
    outer: Scope,
    provided: Collection[str],
    names: TrustedNames,
) -> Part:
    scope = outer.entering(fields)
    probe = _own_probe(part, fields, scope) if "probe" in fields else _borrowed_probe(part)
    written = WrittenPart(problem, part, fields, scope, provided, probe, names)
    rules = [rule for kind in RULES for rule in kind.read(written)]
    if not any(rule.needs_probe for rule in rules):
        probe = None
        if "probe" in fields and not fields.faulty & {"helpers", "require"}:
            fields.refuse("probe", "`probe` serves `helpers` and `on`. Add one, or remove it.")
    elif probe and "probe" in fields:
        if "call" not in fields:
            fields.refuse("probe", "`probe` gives cases to the part's `call`. Add one to the part.")
        if probe.loop:
            names.check(probe.loop.source, fields, "probe")
    design = Design(tuple(rules), probe)
    if fields.get("follow_through") and not design.helpers and "helpers" not in fields.faulty:
        cause = "`follow_through` needs a helper. Name one under this part's `helpers`."
        fields.refuse("follow_through", cause)
    follow_through = bool(design.helpers) and scope.get("follow_through", False)
    return replace(part, design=design, follow_through=follow_through)


def _own_probe(part: Part, fields: Fields, scope: Scope) -> CallTest:
    return CallTest(
        name="probe",
        place=fields.places["probe"],
        loop=fields.get("probe"),
        show="public",
        limits=part.limits,
        **scope.only(*set(CallTest.INHERITED) - {"domain", "highlight"}),
    )


def _borrowed_probe(part: Part) -> CaseTest | None:
    tests: list[CaseTest] = [
        test for test in part.tests if isinstance(test, CallTest) and test.call
    ]
    tests = tests or [test for test in part.tests if isinstance(test, RunTest)]
    shown = [test for test in tests if test.show != "secret"]
    return next((test for test in shown if test.loop), shown[0] if shown else None)
