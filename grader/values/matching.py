"""Pairs the items of two collections whose order does not count.

Being within a tolerance is not transitive, so sorting is not enough: taking the first partner that
fits may leave another item with none. Sorting makes the first guess, and a search mends it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from grader.values.display import literal
from grader.values.protocol import (
    EXACT,
    AnyOrder,
    Comparison,
    Difference,
    LinkedType,
    Options,
    Pair,
)
from grader.values.registry import type_of
from grader.values.types.scalars import NOISE

_DEEPEST = 6  # levels of an item that its key looks at
_SHOWN = 200  # characters of an item


class _Key(NamedTuple):
    """Items that match have the same digest, and positions no further apart than floats may be."""

    digest: int
    position: float = 0.0  # a weighted mean of its floats
    largest: float = 0.0


def match(question: AnyOrder) -> Comparison:
    kinds = {*map(type, question.expected), *map(type, question.actual)}
    if kinds in ({int}, {str}):
        return _match_by_sorting(question)
    keys = _Keys()
    wanted = keys.sort(question.expected, question.options)
    given = keys.sort(question.actual, question.options)
    for want, got in zip(wanted, given, strict=True):
        if want.key.digest != got.key.digest:
            return _unmatched(question, _first_spare(wanted, given), _first_spare(given, wanted))
    start = 0
    for _, alike in groupby(item.key.digest for item in wanted):
        stop = start + sum(1 for _ in alike)
        left_over = yield from _Matcher(wanted[start:stop], given[start:stop], question).run()
        if left_over:
            return _unmatched(question, *left_over)
        start = stop
    return None


class _Item(NamedTuple):
    key: _Key
    value: Any


def _match_by_sorting(question: AnyOrder) -> Difference | None:
    """A short cut for items that have an order of their own, and no tolerance."""
    wanted, given = sorted(question.expected), sorted(question.actual)
    if wanted == given:
        return None
    lacking = wanted[next(_spare_places(wanted, given))]
    return _unmatched(question, lacking, given[next(_spare_places(given, wanted))])


def _spare_places(items: list[Any], others: list[Any]) -> Iterator[int]:
    """Where the items stand that the others have fewer of. Both lists are sorted."""
    at = 0
    for place, item in enumerate(items):
        while at < len(others) and others[at] < item:
            at += 1
        if at < len(others) and others[at] == item:
            at += 1
        else:
            yield place


def _first_spare(items: list[_Item], others: list[_Item]) -> Any:
    """An item whose digest the others have fewer of."""
    digests = [item.key.digest for item in items]
    other_digests = [item.key.digest for item in others]
    spare = [items[place].value for place in _spare_places(digests, other_digests)]
    # Digests differ from run to run, and the report must not.
    return min(spare, key=lambda value: literal(value, _SHOWN))


def _unmatched(question: AnyOrder, lacking: Any, spare: Any) -> Difference:
    problem = (
        f"has the {question.noun} `{literal(spare, _SHOWN)}` "
        f"in place of `{literal(lacking, _SHOWN)}`"
    )
    return Difference(lacking, spare, problem)


class _Keys:
    def __init__(self) -> None:
        self._known: dict[tuple[int, int], _Key] = {}

    def sort(self, values: Sequence[Any], options: Options) -> list[_Item]:
        items = [_Item(self._key(value, options, 0), value) for value in values]
        return sorted(items, key=lambda item: item.key)

    def _key(self, value: Any, options: Options, depth: int) -> _Key:
        if type(value) in EXACT:
            return _Key(hash((type(value), value if type(value) is not int else hex(value))))
        if depth == _DEEPEST:
            return _Key(0)
        if (id(value), depth) in self._known:
            return self._known[id(value), depth]
        member = type_of(value)
        outline = member.outline(value, options)
        parts = [self._key(part, inner, depth + 1) for part, inner in outline.parts]
        digests = [part.digest for part in parts]
        digest = hash(
            (type(value), outline.exact, *(digests if outline.ordered else sorted(digests)))
        )
        if not parts:
            return _Key(digest, outline.number, abs(outline.number))
        weights = [(at + 2) ** 0.5 if outline.ordered else 1.0 for at in range(len(parts))]
        total = sum(weights)
        shares = zip(parts, weights, strict=True)
        position = sum(part.position * (weight / total) for part, weight in shares)
        key = _Key(digest, position, max(part.largest for part in parts))
        if isinstance(member, LinkedType):
            self._known[id(value), depth] = key
        return key


_Search = Generator[Pair, Difference | None, bool]


class _Matcher:
    """Finds a partner for each of some items that have one digest and are sorted by position."""

    def __init__(self, wanted: list[_Item], given: list[_Item], question: AnyOrder) -> None:
        self._wanted = wanted
        self._given = given
        self._options = question.options
        self._owners: dict[int, int] = {}  # for a given item, the wanted one that it serves

    def run(self) -> Generator[Pair, Difference | None, tuple[Any, Any] | None]:
        """A wanted item and a given one that are left over, if any are."""
        everyone = list(range(len(self._wanted)))
        lonely = yield from self._pair_off(everyone, everyone)
        if len(lonely) > 1:  # objects and arrays have no position, but their text is a good hint
            lonely = yield from self._pair_off(
                sorted(lonely, key=lambda at: literal(self._wanted[at].value, _SHOWN)),
                sorted(lonely, key=lambda at: literal(self._given[at].value, _SHOWN)),
            )
        for at in lonely:
            if not (yield from self._find_partner(at)):
                spare = next(other for other in everyone if other not in self._owners)
                return self._wanted[at].value, self._given[spare].value
        return None

    def _pair_off(
        self, wanted: list[int], given: list[int]
    ) -> Generator[Pair, Difference | None, list[int]]:
        lonely = []
        for at, other in zip(wanted, given, strict=True):
            if (yield self._pair(at, other)):
                lonely.append(at)
            else:
                self._owners[other] = at
        return lonely

    def _find_partner(self, start: int) -> _Search:
        """Look for a chain of items that can each move on to the next one's partner."""
        reached_by: dict[int, tuple[int, int | None]] = {}
        waiting: list[tuple[int, int | None]] = [(start, None)]  # each with its present partner
        for at, partner in waiting:
            candidates = [other for other in self._within_reach(at) if other not in reached_by]
            for other in sorted(candidates, key=self._owners.__contains__):  # free ones first
                if (yield self._pair(at, other)):
                    continue
                reached_by[other] = at, partner
                if other not in self._owners:
                    self._move_along(other, reached_by)
                    return True
                waiting.append((self._owners[other], other))
        return False

    def _move_along(self, free: int | None, reached_by: dict[int, tuple[int, int | None]]) -> None:
        while free is not None:
            at, vacated = reached_by[free]
            self._owners[free] = at
            free = vacated

    def _within_reach(self, at: int) -> range:
        key = self._wanted[at].key
        reach = 2 * (self._options.tolerance + self._options.relative * key.largest + NOISE)
        low = bisect_left(self._given, key.position - reach, key=_position)
        return range(low, bisect_right(self._given, key.position + reach, key=_position))

    def _pair(self, at: int, other: int) -> Pair:
        return Pair(self._wanted[at].value, self._given[other].value, self._options)


def _position(item: _Item) -> float:
    return item.key.position
