"""The design rules that need a closer look: what helpers are given, and if they are heeded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from grader.findings import Violation
from grader.judge.rules import Blame, worded
from grader.plan.case import Case
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest
from grader.plan.support import Support
from grader.plan.verdict import mismatch
from grader.runner.messages import Event
from grader.runner.session import Session
from grader.spec.model import Helper, Part, Require
from grader.values.codec import decode
from grader.values.compare import same
from grader.values.display import literal

_SPARE_ITEMS = 2  # such as a sentinel at the end of a list
_MOST_CANDIDATES = 5


class _Observed(NamedTuple):
    case: Case
    events: list[Event]

    def of(self, kind: str, name: str | None = None) -> list[Event]:
        return [event for event in self.events if event[0] == kind and name in (None, event[1])]

    def wanted(self, expression: str) -> Any:
        return decode(self.case.wanted)[expression]


class Prober:
    """Only cases that come out right count, so that one bug is not also a broken rule."""

    def __init__(
        self, part: Part, probe: PlannedTest, session: Session, support: Support, blame: Blame
    ) -> None:
        self._part = part
        self._probe = probe
        self._session = session
        self._support = support
        self._blame = blame

    def violations(self, used: set[str], coped_with: tuple[str, ...]) -> Iterator[Violation]:
        """`used` holds the watched uses that the tests saw at all.

        `coped_with` are wrong helpers over which the part is right all the same. They may take
        other arguments than they should, which has already cost their own parts.
        """
        design = self._part.design
        observed = self._passing(self._probe.cases)
        if not observed:
            return
        for required in design.require:
            if required.on and required.use in used:
                yield from self._misapplied(required, observed)
        for helper in design.helpers:
            if helper.name:
                yield from self._named(helper, observed, helper.name in coped_with)
            else:
                yield from self._unnamed(helper, observed)

    def _passing(self, cases: tuple[Case, ...], forced: str = "") -> list[_Observed]:
        probe, profile = self._probe, any(rule.returns for rule in self._part.design.helpers)
        batch = replace(probe.batch, probe=True, profile=profile, forced=forced)
        results = list(self._session.run(batch, [probe.call(case) for case in cases]))
        return [
            _Observed(case, result.events)
            for case, result in zip(cases, results, strict=False)
            if mismatch(probe, case, result, self._support) is None
        ]

    def _is_heeded(self, function: str, observed: list[_Observed]) -> bool:
        """Change the function's answers. If all still comes out right, nothing depends on them."""
        self._session.refresh()
        unmoved = self._passing(tuple(seen.case for seen in observed), forced=function)
        could_change = any(event[0] == "forced" for seen in unmoved for event in seen.events)
        return len(unmoved) < len(observed) or not could_change

    def _misapplied(self, rule: Require, observed: list[_Observed]) -> Iterator[Violation]:
        use = worded(rule.use)
        on_target = [
            _holds(event[2], seen.wanted(rule.on))
            for seen in observed
            for event in seen.of("subject", rule.use)
        ]
        if not any(on_target):
            wanted = clipped(literal(observed[0].wanted(rule.on)))
            message = f"{self._example(observed[0])} {{function}} must use {use} on `{wanted}`."
            yield self._blame.at("require", rule.cost, f"{message} It uses it on something else.")
        # That the answer does not depend on some other list would prove nothing about this one.
        elif all(on_target) and not self._is_heeded(rule.use, observed):
            message = f"{{function}} uses {use}, but on a copy that its answer does not come from."
            yield self._blame.at("require", rule.cost, message)

    def _named(
        self, rule: Helper, observed: list[_Observed], any_arguments: bool
    ) -> Iterator[Violation]:
        calls = [event for seen in observed for event in seen.of("helper", rule.name)]
        if not calls:
            example = self._example(observed[0])
            message = (
                f"{example} {{function}} must call `{rule.name}`, but no such call is reached."
            )
            yield self._blame.at("helpers", rule.cost, message)
            return
        place = calls[0][3:]
        for seen in observed if rule.calls else ():
            given = [event[2] for event in seen.of("helper", rule.name)]
            wanted_calls = seen.wanted(rule.calls)
            if any_arguments and len(set(map(literal, given))) >= len(wanted_calls):
                continue
            for wanted in wanted_calls:
                if not _was_called(wanted, given, rule):
                    message = self._missed_call(rule, seen, wanted, given)
                    yield self._blame.at("helpers", rule.cost, message, *place)
                    return
        if not self._is_heeded(rule.name, observed):
            message = f"{{function}} calls `{rule.name}`, but does not use its answer."
            yield self._blame.at("helpers", rule.cost, message, *place)

    def _unnamed(self, rule: Helper, observed: list[_Observed]) -> Iterator[Violation]:
        makers: dict[str, tuple[str, int]] = {}
        for seen in observed:
            wanted = seen.wanted(rule.returns)
            for _, function, made, given, path, line in seen.of("made"):
                passed_on = any(_holds(held, wanted) for held in given)
                if function not in self._part.functions and _holds(made, wanted) and not passed_on:
                    makers.setdefault(function, (path, line))
        if any(self._is_heeded(function, observed) for function in list(makers)[:_MOST_CANDIDATES]):
            return
        if makers:
            message = (
                f"{{function}} calls `{clipped(next(iter(makers)))}`, but does not use its answer."
            )
        else:
            message = (
                f"{{function}} must get its list from a helper function of your own. "
                f"{self._example(observed[0])} the helper should return "
                f"`{clipped(literal(observed[0].wanted(rule.returns)))}`."
            )
        yield self._blame.at("helpers", rule.cost, message)

    def _missed_call(self, rule: Helper, seen: _Observed, wanted: Any, given: list[Any]) -> str:
        variables = seen.case.scope()

        def written(arguments: Any) -> str:
            return f"`{rule.name}({', '.join(_argument(held, variables) for held in arguments)})`"

        instead = f" It called {written(given[0])}." if len(given) == 1 else ""
        return f"{self._example(seen)} {{function}} must call {written(wanted)}.{instead}"

    def _example(self, seen: _Observed) -> str:
        bulky = [name for name, value in seen.case.scope().items() if len(literal(value)) > 80]
        return f"For `{call_text(self._probe.test.call, seen.case, bulky)}`,"


def _argument(value: Any, variables: dict[str, Any]) -> str:
    text = literal(value)
    names = [name for name, held in variables.items() if len(text) > 80 and same(held, value)]
    return names[0] if names else clipped(text)


def _was_called(wanted: tuple[Any, ...], calls: list[tuple[Any, ...]], rule: Helper) -> bool:
    """Further arguments are the student's own business."""
    given = [arguments[: len(wanted)] for arguments in calls if len(arguments) >= len(wanted)]
    # The usual case first, which needs no sorting.
    return (wanted in given and same(wanted, given[given.index(wanted)])) or any(
        all(same(want, got, rule.order) for want, got in zip(wanted, arguments, strict=True))
        for arguments in given
    )


def _holds(value: Any, wanted: Any) -> bool:
    """Whether a list is in essence the wanted one: order, case, padding and blanks aside."""
    if type(wanted) not in (list, tuple) or type(value) not in (list, tuple):
        return same(wanted, value)
    want, have = _essence(wanted), _essence(value)
    return not want - have and (have - want).total() <= _SPARE_ITEMS


def _essence(items: Iterable[Any]) -> Counter[str]:
    stripped = (item.strip() if type(item) is str else item for item in items)
    return Counter(literal(item).casefold() for item in stripped if item not in ("", None))
