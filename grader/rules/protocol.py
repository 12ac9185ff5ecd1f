"""What a design rule knows: its keys, what to observe, its violations, and its handout."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from grader.findings import TestFindings, Violation
from grader.kinds.planning import Planning
from grader.plan.model import PartPlan, PlannedTest
from grader.rules.evidence import Evidence
from grader.rules.written_keys import WrittenPart
from grader.runner.requests import Setup
from grader.spec.model import Design, Rule
from grader.spec.scalars import COST
from grader.spec.shapes import Key

Level = Literal["assignment", "problem", "part"]

OWN_COST = {"cost": Key(COST, "What breaking this rule costs, in place of the part's `cost`.")}


@dataclass(frozen=True)
class RuleKind(Rule, ABC):
    """A subclass is one kind of rule, and its instances are a part's rules of that kind.

    `TAG` names it in stored plans, and in the violations of `result.json`.
    """

    KEYS: ClassVar[dict[str, Key]] = {}
    LEVELS: ClassVar[tuple[Level, ...]] = ("part",)  # where in a spec its keys may stand

    @classmethod
    @abstractmethod
    def read(cls, written: WrittenPart) -> Iterable["RuleKind"]:
        """The rules of this kind that a part has, if any."""

    def plan(self, planning: Planning) -> PlannedTest | None:
        """Cases of its own, which it finds again in the part's plan. They go into the handout.

        Raises Refused if the reference shows that the rule cannot be judged.
        """
        return None

    def observe(self, setup: Setup) -> Setup:
        """Add to what is observed while the tests run. Its `uses` are watched in any case."""
        return setup

    @property
    def needs_probe(self) -> bool:
        return bool(self.probed)

    @property
    def probed(self) -> tuple[str, ...]:
        """The expressions whose values it needs for each case of the part's probe."""
        return ()

    @abstractmethod
    def violations(self, evidence: Evidence) -> Iterable[Violation]: ...

    def decide_tests(self, evidence: Evidence) -> tuple[list[TestFindings], list[Violation]]:
        """Called in place of `violations`, for a rule that says that it `DECIDES_TESTS`."""
        raise NotImplementedError

    def for_handout(self, aliases: Mapping[str, str]) -> "RuleKind | None":
        """A `probed` expression may spell out the solution, so it goes by its alias.

        There are no aliases if the handout has no probe.
        """
        return self

    def cautions(self, planned: PartPlan) -> Iterable[str]:
        """What `verify` should warn the author of."""
        return ()


def rules_of(design: Design) -> list[RuleKind]:
    """Records hold a rule by its base class, since they lie below the rules."""
    rules = [rule for rule in design.rules if isinstance(rule, RuleKind)]
    assert len(rules) == len(design.rules)
    return rules
