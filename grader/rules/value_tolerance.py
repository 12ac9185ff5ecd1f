"""How like the wanted value one that a rule observes must be: the keys `ignore` and `extra`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from grader.plan.model import PartPlan
from grader.spec.scalars import NUMBER, choice
from grader.spec.shapes import Fields, Key, ListOf
from grader.values.codec import decode
from grader.values.compare import same
from grader.values.display import literal

Ignored = Literal["case", "padding"]

LIKENESS_KEYS = {
    "ignore": Key(
        ListOf(choice("case", "padding"), may_be_empty=True),
        "What may differ in a list's items: letter `case`, and `padding` with spaces or blanks.",
    ),
    "extra": Key(NUMBER, "How many further items the list may hold."),
}


@dataclass(frozen=True)
class Likeness:
    ignore: tuple[Ignored, ...] = ()
    extra: int = 0

    def accepts(self, value: Any, wanted: Any) -> bool:
        """Lists and tuples are alike if they hold the same items, in any order."""
        if not (is_sequence(wanted) and is_sequence(value)):
            return same(wanted, value)
        want, have = self._items(wanted), self._items(value)
        if not want - have and (have - want).total() <= self.extra:
            return True
        return same([*wanted], [*value], "any")

    def _items(self, items: Iterable[Any]) -> Counter[str]:
        if "padding" in self.ignore:
            stripped = [item.strip() if type(item) is str else item for item in items]
            items = [item for item in stripped if item is not None and not same("", item)]
        texts = map(literal, items)
        return Counter(map(str.casefold, texts) if "case" in self.ignore else texts)


# What a spec with neither key has always meant, and so must go on meaning.
UNSTATED = Likeness(("case", "padding"), 2)


def read_likeness(rule: Fields, needed_key: str) -> Likeness | None:
    written = list(rule.written(*LIKENESS_KEYS))
    if written and needed_key not in rule:
        rule.refuse(written[0], f"`{written[0]}` goes with `{needed_key}`. Add that, or remove it.")
    return Likeness(rule.get("ignore", ()), int(rule.get("extra", 0))) if written else None


def is_sequence(value: object) -> bool:
    return type(value) in (list, tuple)


def wants_sequences(planned: PartPlan, expression: str) -> bool:
    cases = planned.probe.cases if planned.probe else ()
    return any(is_sequence(decode(case.wanted)[expression]) for case in cases)


def unstated_caution(key: str) -> str:
    return (
        f"With neither `ignore` nor `extra`, `{key}` passes a list that differs in letter case or "
        "padding, or has two more items. Write `ignore: []` to be exact, or say what may differ."
    )
