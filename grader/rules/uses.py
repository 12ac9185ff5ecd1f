"""`forbid` and `require`: functions, modules and constructs, judged by whether they really run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.findings import Violation
from grader.plan.display import clipped
from grader.plan.model import PartPlan
from grader.rules.evidence import Evidence
from grader.rules.known_uses import objection
from grader.rules.likeness import (
    LIKENESS_KEYS,
    UNSTATED,
    Likeness,
    read_likeness,
    unstated_caution,
    wants_sequences,
)
from grader.rules.probe import Probe
from grader.rules.protocol import OWN_COST, RuleKind
from grader.rules.written import WrittenPart
from grader.spec.model import CONSTRUCTS
from grader.spec.python_shapes import EXPRESSION
from grader.spec.scalars import TEXT
from grader.spec.shapes import Fields, Key, ListOf, Record
from grader.spec.wording import quoted
from grader.values.display import literal
from grader.worker.events import AppliedTo, Seen, Use

_MOST_PLACES = 10
_CONSTRUCTS = {
    "loops": "a loop",
    "for": "a `for` loop",
    "while": "a `while` loop",
    "comprehensions": "a comprehension",
    "recursion": "recursion",
}

_USE = Key(TEXT, "A method, a built-in, a module's function, `import MODULE` or a construct.", True)
_FORBID = Record("rule", {"use": _USE, **OWN_COST}, short="use")
_REQUIRE = Record(
    "rule",
    {
        "use": _USE,
        "before": Key(TEXT, "Another use, which must come after this one."),
        "on": Key(EXPRESSION, "The items that the object or the first argument must hold."),
        **LIKENESS_KEYS,
        **OWN_COST,
    },
    short="use",
)


@dataclass(frozen=True)
class Forbid(RuleKind):
    TAG = "forbid"
    KEYS: ClassVar[dict[str, Key]] = {
        "forbid": Key(ListOf(_FORBID, may_be_empty=True), "What the code must not use.")
    }

    use: str = ""

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Forbid"]:
        for rule in written.fields.get("forbid", ()):
            yield cls(written.cost(rule), _read_use(rule, "use", "forbid", written))

    @property
    def uses(self) -> tuple[str, ...]:
        return (self.use,)

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        message = f"{{function}} uses {_worded(self.use)}, which is not allowed here."
        for use, secret in _places(evidence, self.use)[:_MOST_PLACES]:
            yield evidence.violation(self, message, use.file, use.line, secret=secret)


@dataclass(frozen=True)
class Require(RuleKind):
    TAG = "require"
    KEYS: ClassVar[dict[str, Key]] = {
        "require": Key(ListOf(_REQUIRE, may_be_empty=True), "What the code must use.")
    }

    use: str = ""
    before: str = ""
    on: str = ""
    likeness: Likeness | None = None

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Require"]:
        forbidden = [_spelt(rule, "use") for rule in written.fields.get("forbid", ())]
        for rule in written.fields.get("require", ()):
            use = _read_use(rule, "use", "require", written)
            before = _read_use(rule, "before", "require", written)
            name, on = quoted(use), rule.get("on", "")
            if use and use in forbidden:
                rule.refuse("use", f"{name} is both required and forbidden. Keep one of the two.")
            if use and use == before:
                rule.refuse("before", f"{name} cannot come before itself. Name the later use.")
            if "on" in rule and (use in CONSTRUCTS or use.startswith("import ")):
                rule.refuse("on", f"`on` needs a method or a function, not {name}. Remove it.")
            written.check_probed(on, rule, "on", "require")
            yield cls(written.cost(rule), use, before, on, read_likeness(rule, "on"))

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
        worded, places = _worded(self.use), _places(evidence, self.use)
        if not places:
            yield evidence.violation(self, f"{{function}} must use {worded}, but never does.")
            return
        if self._always_comes_too_late(evidence):
            message = f"{{function}} must use {worded} before {_worded(self.before)}."
            use, secret = places[0]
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
        for run in evidence.runs:
            for seen in run.events_of(Seen):
                order = [use.what for use in seen.uses]
                if self.use in order and self.before in order[order.index(self.use) :]:
                    return False
                came_too_late |= self.before in order
        return came_too_late

    def _misapplied(self, probe: Probe) -> str:
        worded, observed = _worded(self.use), probe.observed()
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
                f"{probe.example(observed[0])} {{function}} must use {worded} on `{wanted}`. "
                "It uses it on something else."
            )
        # That the answer does not depend on some other list would prove nothing about this one.
        if all(on_target) and not probe.is_heeded(self.use):
            return f"{{function}} uses {worded}, but on a copy that its answer does not come from."
        return ""


def _spelt(rule: Fields, key: str) -> str:
    return " ".join(rule.get(key, "").split())


def _read_use(rule: Fields, key: str, kind: str, written: WrittenPart) -> str:
    use = _spelt(rule, key)
    if use and (cause := objection(use, kind, written.provided)):
        rule.refuse(key, f"In `{kind}`: {cause}")
    return use


def _worded(use: str) -> str:
    if use.startswith("import "):
        return f"the module `{use.removeprefix('import ')}`"
    return _CONSTRUCTS.get(use, f"`{use}`")


def _places(evidence: Evidence, what: str) -> list[tuple[Use, bool]]:
    """Where something was used, and whether only secret tests got there. Those places come last."""
    only_secret: dict[Use, bool] = {}
    for run in evidence.runs:
        for seen in run.events_of(Seen):
            for use in seen.uses:
                if use.what == what:
                    only_secret[use] = only_secret.get(use, True) and run.secret
    return sorted(only_secret.items(), key=lambda place: (place[1], place[0]))
