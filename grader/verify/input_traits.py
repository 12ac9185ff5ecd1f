"""Guesses at the rules that an assignment sets for its inputs, where the spec has no `domain`.

If every one of many cases has `low <= high`, the handout probably promises it, and an input that
breaks it proves nothing against the tests.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

from grader.plan.case import Case

_MANY = 20  # fewer cases may share a trait by chance


def shared_traits(cases: Sequence[Case], fewest: int = _MANY) -> set[str]:
    """What is true of all these cases, as expressions fit for `domain`."""
    if len(cases) < fewest:
        return set()
    return set.intersection(*(set(_traits(case.scope())) for case in cases))


def broken(traits: set[str], case: Case) -> list[str]:
    return sorted(traits.difference(_traits(case.scope())))


def _traits(scope: dict[str, Any]) -> Iterator[str]:
    numbers = {name: value for name, value in scope.items() if type(value) in (int, float)}
    rows = {name: value for name, value in scope.items() if type(value) in (list, tuple, str)}
    for name, number in numbers.items():
        yield from (f"{name} >= {least}" for least in (0, 1) if number >= least)
        yield from (f"{name} <= len({row})" for row in rows if number <= len(rows[row]))
    yield from (f"{a} <= {b}" for a, b in permutations(numbers, 2) if numbers[a] <= numbers[b])
    for a, b in combinations(rows, 2):
        if len(rows[a]) == len(rows[b]):
            yield f"len({a}) == len({b})"
    for name, row in rows.items():
        if row:
            yield f"len({name}) > 0"
        kinds = set(map(type, row))
        if (kinds <= {int, float} or kinds == {str}) and list(row) == sorted(row):
            yield f"list({name}) == sorted({name})"
        if kinds <= {list, tuple} and len(set(map(len, row))) <= 1:
            yield f"len(set(map(len, {name}))) <= 1"
