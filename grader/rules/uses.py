"""`forbid` and `require`: functions, modules and constructs, judged by whether they really run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from grader.findings import Violation
from grader.kinds.planning import Planning, Refused
from grader.plan.display import clipped
from grader.plan.model import PartPlan
from grader.rules.evidence import Evidence
from grader.rules.observed_uses import (
    MOST_PLACES,
    cases_seen,
    is_function,
    outside_module,
    places,
    regions_of,
    watching_within,
    worded,
)
from grader.rules.probe import Probe
from grader.rules.protocol import OWN_COST, RuleKind
from grader.rules.use_name_check import objection
from grader.rules.value_tolerance import (
    LIKENESS_KEYS,
    UNSTATED,
    Likeness,
    read_likeness,
    unstated_caution,
    wants_sequences,
)
from grader.rules.written_keys import WrittenPart
from grader.runner.requests import Setup
from grader.spec.constructs import ANY_IMPORT
from grader.spec.python_shapes import EXPRESSION
from grader.spec.scalars import DOTTED_NAME, TEXT
from grader.spec.shapes import Fields, Key, ListOf, Record
from grader.spec.wording import quoted
from grader.values.display import literal
from grader.worker.events import AppliedTo, Use

_USE = Key(TEXT, "A method, a built-in, a module's function, `import MODULE` or a construct.", True)
_WITHIN = Key(
    DOTTED_NAME, "Confines the rule to this function or `Class.method`, and what it calls."
)
_FORBID = Record("rule", {"use": _USE, "within": _WITHIN, **OWN_COST}, short="use")
_REQUIRE = Record(
    "rule",
    {
        "use": _USE,
        "within": _WITHIN,
        "before": Key(TEXT, "Another use, which must come after this one."),
        "on": Key(EXPRESSION, "The items that the object or the first argument must hold."),
        **LIKENESS_KEYS,
        **OWN_COST,
    },
    short="use",
)


@dataclass(frozen=True)
class _UseRule(RuleKind):
    use: str = ""
    within: str = ""  # the function to which it is confined, with all that it calls

    def observe(self, setup: Setup) -> Setup:
        return watching_within(setup, self.within) if self.within else setup

    def plan(self, planning: Planning) -> None:
        if self.within and not regions_of(
            planning.reference.program(planning.problem), self.within
        ):
            cause = f"`within` names `{self.within}`, which the reference does not define."
            raise Refused(cause, mismatch=False)

    def _places(self, evidence: Evidence) -> list[tuple[Use, bool]]:
        if self.use == ANY_IMPORT:
            is_import = partial(outside_module, evidence.program)
            return places(evidence, lambda what: bool(is_import(what)), self.within)
        return places(evidence, self.use.__eq__, self.within)


@dataclass(frozen=True)
class Forbid(_UseRule):
    TAG = "forbid"
    KEYS: ClassVar[dict[str, Key]] = {
        "forbid": Key(ListOf(_FORBID, may_be_empty=True), "What the code must not use.")
    }

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Forbid"]:
        for rule in written.fields.get("forbid", ()):
            yield cls(
                written.cost(rule),
                _read_use(rule, "use", "forbid", written),
                rule.get("within", ""),
            )

    @property
    def uses(self) -> tuple[str, ...]:
        return (self.use,)

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        message = f"{{function}} uses {worded(self.use)}, which is not allowed here."
        for use, secret in self._places(evidence)[:MOST_PLACES]:
            yield evidence.violation(self, message, use.file, use.line, secret=secret)


@dataclass(frozen=True)
class Require(_UseRule):
    TAG = "require"
    KEYS: ClassVar[dict[str, Key]] = {
        "require": Key(ListOf(_REQUIRE, may_be_empty=True), "What the code must use.")
    }

    before: str = ""
    on: str = ""
    likeness: Likeness | None = None

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Require"]:
        bans = written.fields.get("forbid", ())
        forbidden = [(_spelt(rule, "use"), rule.get("within", "")) for rule in bans]
        for rule in written.fields.get("require", ()):
            use = _read_use(rule, "use", "require", written)
            before = _read_use(rule, "before", "require", written)
            name, on, within = quoted(use), rule.get("on", ""), rule.get("within", "")
            if use and ((use, "") in forbidden or (use, within) in forbidden):
                rule.refuse("use", f"{name} is both required and forbidden. Keep one of the two.")
            if use and use == before:
                rule.refuse("before", f"{name} cannot come before itself. Name the later use.")
            if "on" in rule and not is_function(use):
                rule.refuse("on", f"`on` needs a method or a function, not {name}. Remove it.")
            written.check_probed(on, rule, "on", "require")
            yield cls(written.cost(rule), use, within, before, on, read_likeness(rule, "on"))

    @property
    def uses(self) -> tuple[str, ...]:
        return (self.use, self.before) if self.before else (self.use,)

    @property
    def probed(self) -> tuple[str, ...]:
        return (self.on,) if self.on else ()

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        # Code that never gets a case right may not have reached the line that the rule asks for.
        if not evidence.any_case_passed:
            return
        found = self._places(evidence)
        if not found:
            subject = f"`{self.within}`" if self.within else "{function}"
            message = f"{subject} must use {worded(self.use)}, but never does."
            yield evidence.violation(self, message, function=self.within.partition(".")[0])
            return
        if self._always_comes_too_late(evidence):
            message = f"{{function}} must use {worded(self.use)} before {worded(self.before)}."
            use, secret = found[0]
            yield evidence.violation(self, message, use.file, use.line, secret=secret)
        if self.on and evidence.probe and (message := self._misapplied(evidence.probe)):
            yield evidence.violation(self, message)

    def for_handout(self, aliases: Mapping[str, str]) -> "Require":
        return replace(self, on=aliases.get(self.on, ""))

    def cautions(self, planned: PartPlan) -> Iterator[str]:
        if self.on and self.likeness is None and wants_sequences(planned, self.on):
            yield unstated_caution("on")

    def _always_comes_too_late(self, evidence: Evidence) -> bool:
        """Where the later use never happens, its own rule says so."""
        came_too_late = False
        for uses, _ in cases_seen(evidence, self.within):
            order = [use.what for use in uses]
            if self.use in order and self.before in order[order.index(self.use) :]:
                return False
            came_too_late |= self.before in order
        return came_too_late

    def _misapplied(self, probe: Probe) -> str:
        use, observed = worded(self.use), probe.observed()
        if not observed:
            return ""
        likeness = self.likeness or UNSTATED
        on_target = [
            likeness.accepts(event.value, probed.wanted(self.on))
            for probed in observed
            for event in probed.events_of(AppliedTo)
            if event.use == self.use
        ]
        if not any(on_target):
            wanted = clipped(literal(observed[0].wanted(self.on)))
            return (
                f"{probe.example(observed[0])} {{function}} must use {use} on `{wanted}`. "
                "It uses it on something else."
            )
        # That the answer does not depend on some other list would prove nothing about this one.
        if all(on_target) and not probe.is_heeded(self.use):
            return f"{{function}} uses {use}, but on a copy that its answer does not come from."
        return ""


def _spelt(rule: Fields, key: str) -> str:
    return " ".join(rule.get(key, "").split())


def _read_use(rule: Fields, key: str, kind: str, written: WrittenPart) -> str:
    use = _spelt(rule, key)
    if use and (cause := objection(use, kind, written.provided)):
        rule.refuse(key, f"In `{kind}`: {cause}")
    return use
