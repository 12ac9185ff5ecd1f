"""`abstract`: the part's tests are about how an abstract data type is used, not about answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.findings import TestFindings, Violation
from grader.kinds.call import CallTest
from grader.rules.abstract_verdicts import AbstractionJudge
from grader.rules.evidence import Evidence
from grader.rules.protocol import RuleKind
from grader.rules.written_keys import WrittenPart
from grader.runner.requests import Setup
from grader.spec.model import AbstractType
from grader.spec.python_shapes import STRING
from grader.spec.scalars import NAME
from grader.spec.shapes import Key, ListOf, Record, Scalar
from grader.spec.snippets import free_names, signature

_SIGNATURES = ListOf(Scalar("a function with its parameters' types", signature, STRING))
_TYPE = Record(
    "abstract data type",
    {
        "name": Key(NAME, "The type's name, as the signatures use it.", True),
        "constructors": Key(_SIGNATURES, "The functions that make one: `make(int, int)`.", True),
        "selectors": Key(ListOf(NAME), "The functions that may look inside one.", True),
        "users": Key(_SIGNATURES, "Functions that take one, with each parameter's type."),
        "exempt": Key(ListOf(NAME, may_be_empty=True), "Functions whose misuse does not count."),
    },
)


@dataclass(frozen=True)
class Abstract(RuleKind):
    """It has no cost of its own, since a misuse fails the test of the function at fault."""

    TAG = "abstract"
    KEYS: ClassVar[dict[str, Key]] = {
        "abstract": Key(_TYPE, "An abstract data type that the functions must respect.")
    }
    DECIDES_TESTS = True

    type: AbstractType = AbstractType("", {}, (), {})

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Abstract"]:
        rule = written.fields.get("abstract")
        if rule is None or rule.faulty:
            return
        name, users = rule.get("name"), dict(rule.get("users", ()))
        for user, types in users.items():
            if name not in types:
                rule.refuse("users", f"No parameter of `{user}` is a `{name}`. Check the spelling.")
        _check_tests(written)
        constructors, selectors = dict(rule.get("constructors")), rule.get("selectors")
        yield cls(type=AbstractType(name, constructors, selectors, users, rule.get("exempt", ())))

    def observe(self, setup: Setup) -> Setup:
        return replace(setup, abstract=self.type)

    def violations(self, evidence: Evidence) -> list[Violation]:
        return self.decide_tests(evidence)[1]

    def decide_tests(self, evidence: Evidence) -> tuple[list[TestFindings], list[Violation]]:
        return AbstractionJudge(self, self.type, evidence).judge()


def _check_tests(written: WrittenPart) -> None:
    part, fields = written.part, written.fields
    if fields.faulty & {"functions", "tests", "call"}:
        return
    for test, keys in zip(part.tests, fields.get("tests", ()), strict=False):
        used = free_names(test.call)[0] if isinstance(test, CallTest) else ()
        if set(used).isdisjoint(part.functions):
            keys.refuse("call", "With `abstract`, each test needs a `call` of one of `functions`.")
