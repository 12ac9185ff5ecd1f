"""`helpers`: a function of the student's own must be called, and its answer must matter."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from grader.findings import Violation
from grader.kinds.case_keys import ORDER
from grader.plan.display import clipped
from grader.plan.model import PartPlan
from grader.rules.evidence import Evidence
from grader.rules.probe import BULKY, Probe, ProbedCase
from grader.rules.protocol import OWN_COST, RuleKind
from grader.rules.value_tolerance import (
    LIKENESS_KEYS,
    UNSTATED,
    Likeness,
    is_sequence,
    read_likeness,
    unstated_caution,
    wants_sequences,
)
from grader.rules.written_keys import WrittenPart
from grader.spec.python_shapes import EXPRESSION, STRING
from grader.spec.shapes import Key, ListOf, Record, Scalar
from grader.spec.snippets import helper_call
from grader.values.codec import decode
from grader.values.compare import Order, same
from grader.values.display import literal
from grader.worker.events import HelperCalled, Made
from grader.worker.requests import Products

Arguments = tuple[Any, ...]

_MOST_CANDIDATES = 5

_HELPER = Record(
    "helper",
    {
        "call": Key(
            Scalar("a function's name or a call", helper_call, STRING),
            "The helper's name, a call of it, or a call followed by `for`.",
        ),
        "returns": Key(EXPRESSION, "In place of `call`: the value that some helper must produce."),
        "order": Key(ORDER, "Whether the order of a list's items matters. Default: any."),
        **LIKENESS_KEYS,
        **OWN_COST,
    },
    short="call",
)


@dataclass(frozen=True)
class Helper(RuleKind):
    """Known by its `name`, or else by what it `returns`."""

    TAG = "helpers"
    KEYS: ClassVar[dict[str, Key]] = {
        "helpers": Key(ListOf(_HELPER, may_be_empty=True), "Own functions that must be relied on.")
    }

    name: str = ""
    calls: str = ""  # an expression for a list of argument tuples; empty when any call will do
    returns: str = ""
    order: Order = "any"
    likeness: Likeness | None = None

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Helper"]:
        for rule in written.fields.get("helpers", ()):
            if ("call" in rule) == ("returns" in rule):
                cause = "A helper takes either `call` or `returns`. Give it one of the two."
                rule.refuse("returns", cause)
            name, calls = rule.get("call", ("", ""))
            written.check_probed(calls, rule, "call", "helpers")
            written.check_probed(rule.get("returns", ""), rule, "returns", "helpers")
            likeness = read_likeness(rule, "returns")
            yield cls(
                written.cost(rule), name, calls, likeness=likeness, **rule.only("returns", "order")
            )

    @property
    def helpers(self) -> tuple[str, ...]:
        return (self.name,) if self.name else ()

    @property
    def needs_probe(self) -> bool:
        return True

    @property
    def probed(self) -> tuple[str, ...]:
        return tuple(source for source in (self.calls, self.returns) if source)

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        if evidence.probe:
            judge = self._named if self.name else self._unnamed
            yield from judge(evidence, evidence.probe)

    def for_handout(self, aliases: Mapping[str, str]) -> "Helper":
        return replace(
            self, calls=aliases.get(self.calls, ""), returns=aliases.get(self.returns, "")
        )

    def cautions(self, planned: PartPlan) -> Iterator[str]:
        if self.returns and self.likeness is None and wants_sequences(planned, self.returns):
            yield unstated_caution("returns")

    def _named(self, evidence: Evidence, probe: Probe) -> Iterator[Violation]:
        observed = probe.observed()
        calls = [call for probed in observed for call in self._calls_in(probed)]
        if calls:
            if message := self._missed_call(probe) or self._unheeded(probe):
                yield evidence.violation(self, message, calls[0].file, calls[0].line)
        elif observed:
            message = f"{{function}} must call `{self.name}`, but no such call is reached."
            yield evidence.violation(self, f"{probe.example(observed[0])} {message}")

    def _calls_in(self, probed: ProbedCase) -> list[HelperCalled]:
        return [call for call in probed.events_of(HelperCalled) if call.helper == self.name]

    def _unheeded(self, probe: Probe) -> str:
        return "" if probe.is_heeded(self.name) else _ignores_answer(self.name)

    def _missed_call(self, probe: Probe) -> str:
        for probed in probe.observed() if self.calls else ():
            given = [call.arguments for call in self._calls_in(probed)]
            wanted_calls = probed.wanted(self.calls)
            if self.name in probe.tolerated and len(set(map(literal, given))) >= len(wanted_calls):
                continue
            for wanted in wanted_calls:
                if not self._is_among(wanted, given):
                    instead = (
                        f" It called {self._spelt(given[0], probed)}." if len(given) == 1 else ""
                    )
                    call = self._spelt(wanted, probed)
                    return f"{probe.example(probed)} {{function}} must call {call}.{instead}"
        return ""

    def _is_among(self, wanted: Arguments, calls: list[Arguments]) -> bool:
        """Further arguments are the student's own business."""
        given = [arguments[: len(wanted)] for arguments in calls if len(arguments) >= len(wanted)]
        # The usual case needs no sorting. Calls often share a large first argument, so it is last.
        if any(all(map(same, wanted[::-1], arguments[::-1])) for arguments in given):
            return True
        return any(
            all(same(want, got, self.order) for want, got in zip(wanted, arguments, strict=True))
            for arguments in given
        )

    def _spelt(self, arguments: Arguments, probed: ProbedCase) -> str:
        variables = probed.case.scope()
        return f"`{self.name}({', '.join(_argument(value, variables) for value in arguments)})`"

    def _unnamed(self, evidence: Evidence, probe: Probe) -> Iterator[Violation]:
        wanted = [decode(case.wanted)[self.returns] for case in probe.planned.cases]
        products: Products = "sequences" if all(map(is_sequence, wanted)) else "all"
        observed = probe.observed(products)
        if not observed:
            return
        times_made = Counter[str]()
        for probed in observed:
            times_made.update(self._makers(probed, evidence.part.functions))
        # Any function may give the wanted number or truth value now and then, by chance.
        by_chance = all(isinstance(value, int | float) for value in wanted)
        enough = len(observed) // 3 + 1 if by_chance else 1
        makers = [function for function, times in times_made.items() if times >= enough]
        if any(probe.is_heeded(function, products) for function in makers[:_MOST_CANDIDATES]):
            return
        if makers:
            yield evidence.violation(self, _ignores_answer(clipped(makers[0])))
            return
        noun = "its list" if products == "sequences" else "a value"
        value = clipped(literal(observed[0].wanted(self.returns)))
        yield evidence.violation(
            self,
            f"{{function}} must get {noun} from a helper function of your own. "
            f"{probe.example(observed[0])} the helper should return `{value}`.",
        )

    def _makers(self, probed: ProbedCase, own: tuple[str, ...]) -> list[str]:
        """The functions that made the wanted value, and did not merely pass it on."""
        wanted, accepts = probed.wanted(self.returns), (self.likeness or UNSTATED).accepts
        makers = []
        for made in probed.events_of(Made):
            if made.function in own or made.function in makers or not accepts(made.value, wanted):
                continue
            if not any(accepts(given, wanted) for given in made.inputs):
                makers.append(made.function)
        return makers


def _ignores_answer(helper: str) -> str:
    return f"{{function}} calls `{helper}`, but does not use its answer."


def _argument(value: Any, variables: dict[str, Any]) -> str:
    text = literal(value)
    if len(text) > BULKY:
        for name, variable in variables.items():
            if same(variable, value):
                return name
    return clipped(text)
