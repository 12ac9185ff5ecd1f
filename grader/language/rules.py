"""Builds a part's design rules from their keys."""

from collections.abc import Collection
from fractions import Fraction

from grader.spec.model import (
    CONSTRUCTS,
    Abstract,
    Design,
    Forbid,
    Helper,
    Names,
    Part,
    Require,
    Test,
)
from grader.spec.scope import Scope
from grader.spec.shapes import Fields
from grader.spec.snippets import free_names
from grader.spec.uses import objection
from grader.spec.wording import quoted

VAGUE_NAMES = (
    *("foo", "bar", "baz", "fn", "fun", "func", "function", "myfunc", "myfunction"),
    *("helper", "helperfn", "helperfunc", "helperfunction", "myhelper", "aux"),
    *("temp", "tmp", "thing", "stuff", "dostuff", "doit"),
)


def build_design(part: Part, fields: Fields, scope: Scope, provided: Collection[str]) -> Design:
    cost = scope.get("cost", Design.cost)
    forbid = tuple(
        Forbid(_use(rule, "use", "forbid", provided), rule.get("cost", cost))
        for rule in fields.get("forbid", ())
    )
    require = tuple(_require(rule, cost, forbid, provided) for rule in fields.get("require", ()))
    helpers = tuple(_helper(rule, cost) for rule in fields.get("helpers", ()))
    return Design(
        cost=cost,
        forbid=forbid,
        require=require,
        helpers=helpers,
        probe=_probe(part, fields, scope, helpers, require),
        unchanged=_unchanged(part, fields, scope),
        names=_names(fields.get("names")),
        abstract=_abstract(part, fields),
    )


def _use(rule: Fields, key: str, kind: str, provided: Collection[str]) -> str:
    use = " ".join(rule.get(key, "").split())
    if use and (cause := objection(use, kind, provided)):
        rule.refuse(key, f"In `{kind}`: {cause}")
    return use


def _require(
    rule: Fields, cost: Fraction, forbid: tuple[Forbid, ...], provided: Collection[str]
) -> Require:
    use, before = (_use(rule, key, "require", provided) for key in ("use", "before"))
    if use and any(ban.use == use for ban in forbid):
        rule.refuse("use", f"{quoted(use)} is both required and forbidden. Keep one of the two.")
    if use and use == before:
        rule.refuse("before", f"{quoted(use)} cannot come before itself. Name the later use.")
    if "on" in rule and (use in CONSTRUCTS or use.startswith("import ")):
        rule.refuse("on", f"`on` needs a method or a function, not {quoted(use)}. Remove it.")
    return Require(use, rule.get("cost", cost), before, rule.get("on", ""))


def _helper(rule: Fields, cost: Fraction) -> Helper:
    if ("call" in rule) == ("returns" in rule):
        rule.refuse("returns", "A helper takes either `call` or `returns`. Give it one of the two.")
    name, calls = rule.get("call", ("", ""))
    return Helper(rule.get("cost", cost), name, calls, **rule.only("returns", "order"))


def _probe(
    part: Part,
    fields: Fields,
    scope: Scope,
    helpers: tuple[Helper, ...],
    require: tuple[Require, ...],
) -> Test | None:
    has_on = any(rule.on for rule in require)
    if not helpers and not has_on:
        if "probe" in fields and not fields.faulty & {"helpers", "require"}:
            fields.refuse("probe", "`probe` serves `helpers` and `on`. Add one, or remove it.")
        return None
    if "probe" in fields:
        if "call" not in fields:
            fields.refuse("probe", "`probe` gives cases to the part's `call`. Add one to the part.")
        return Test(
            name="probe",
            place=fields.places["probe"],
            loop=fields.get("probe"),
            show="public",
            limits=part.limits,
            **scope.only("call", "order", "tolerance"),
        )
    tests = [test for test in part.tests if test.call and test.show != "secret"]
    if tests:
        return next((test for test in tests if test.loop), tests[0])
    needs_cases = has_on or any(helper.calls or helper.returns for helper in helpers)
    if needs_cases and part.tests and not fields.faulty & {"tests", "call"}:
        fields.refuse(
            "require" if has_on else "helpers",
            "There are no cases on which to observe this rule. "
            "Add a test with a `call` that is not secret, or give the part a `call` and a `probe`.",
        )
    return None


def _unchanged(part: Part, fields: Fields, scope: Scope) -> Fraction | None:
    if scope.get("unchanged", False) is False:
        return None
    has_variables = "probe" in fields or any(test.loop for test in part.tests)
    if "unchanged" in fields and not has_variables and "tests" not in fields.faulty:
        fields.refuse("unchanged", "`unchanged` watches the variables of a `for`. Give a test one.")
    cost: Fraction = scope.get("unchanged")
    return cost


def _names(rule: Fields | None) -> Names | None:
    if rule is None:
        return None
    return Names(rule.get("vague", VAGUE_NAMES), rule.get("cost", Fraction(0)))


def _abstract(part: Part, fields: Fields) -> Abstract | None:
    rule: Fields | None = fields.get("abstract")
    if rule is None or rule.faulty:
        return None
    name = rule.get("name")
    for user, types in rule.get("users", ()):
        if name not in types:
            rule.refuse("users", f"No parameter of `{user}` is a `{name}`. Check the spelling.")
    if not fields.faulty & {"functions", "tests", "call"}:
        for test, written in zip(part.tests, fields.get("tests", ()), strict=True):
            if not set(free_names(test.call)[0]) & set(part.functions):
                written.refuse(
                    "call", "With `abstract`, each test needs a `call` of one of `functions`."
                )
    return Abstract(
        name=name,
        constructors=dict(rule.get("constructors")),
        selectors=rule.get("selectors"),
        users=dict(rule.get("users", ())),
        exempt=rule.get("exempt", ()),
    )
