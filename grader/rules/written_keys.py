"""A part's keys as the author wrote them, for its rules to be read from."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from grader.kinds.case_kind import CaseTest
from grader.spec.inherited_keys import Scope
from grader.spec.model import Part, Problem
from grader.spec.shapes import Fields
from grader.spec.trusted_names import TrustedNames

_DEFAULT_COST = Fraction(1, 2)


@dataclass(frozen=True)
class WrittenPart:
    problem: Problem
    part: Part  # with its tests and functions, but no design yet
    fields: Fields
    scope: Scope  # its own keys, over those that it inherits
    provided: Collection[str]  # the course's own modules
    probe: CaseTest | None  # the cases on which rules could take a closer look
    trusted: TrustedNames

    def cost(self, rule: Fields | None = None) -> Fraction:
        """The rule's own cost, or else the part's."""
        usual = self.scope.get("cost", _DEFAULT_COST)
        cost: Fraction = rule.get("cost", usual) if rule else usual
        return cost

    def check_probed(self, source: str, rule: Fields, key: str, part_key: str) -> None:
        """Refuse an expression that cannot be evaluated for the probe's cases."""
        if not source or self.fields.faulty & {"probe", "tests", "call"}:
            return
        if self.probe:
            advice = "Give the part a `probe` that names it, or define it in support.py."
            self.trusted.plus(self.probe.variables).check(source, rule, key, advice)
        elif self.part.tests:
            self.fields.refuse(
                part_key,
                "There are no cases on which to observe this rule. Add a test with a `call` "
                "that is not secret, or give the part a `call` and a `probe`.",
            )
