"""Ready-made inputs: what a `for` can use with no support file.

Each takes a count and gives that many different values, or all there are: first the edges,
where mistakes sit, then random ones, smallest first. They draw on the global `random`.
"""

import itertools
import math
import random
import string
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, TypeVar

Value = TypeVar("Value")

_DRAWS_PER_VALUE = 50  # before concluding that no more different values exist


def ints(count: int, low: int = -100, high: int = 100) -> list[int]:
    """Whole numbers from `low` to `high`, both included."""
    _check_range("ints", low, high)

    def draw() -> int:
        # Half are near zero: in a wide range, chance alone would give no small number.
        reach = 2 ** random.randint(1, (high - low).bit_length() + 1)
        centre = min(max(0, low), high)
        if random.random() < 0.5:
            return random.randint(max(low, centre - reach), min(high, centre + reach))
        return random.randint(low, high)

    edges = [n for n in (0, 1, -1, 2, low, high, low + 1, high - 1) if low <= n <= high]
    return _collect(count, sorted(edges, key=abs), draw, abs)


def floats(count: int, low: float = -100.0, high: float = 100.0, places: int = 2) -> list[float]:
    """Floats from `low` to `high`, rounded to `places` so that reports stay readable."""
    _check_range("floats", low, high)

    def draw() -> float:
        # Adding 0.0 turns -0.0 into 0.0.
        return min(max(round(random.uniform(low, high), places), low), high) + 0.0

    edges = [float(x) for x in (0, 1, -1, 0.5, -0.5, low, high) if low <= x <= high]
    edges = [x for x in edges if x in (low, high) or x == round(x, places)]
    return _collect(count, sorted(edges, key=abs), draw, abs)


def words(
    count: int, shortest: int = 1, longest: int = 8, letters: str = string.ascii_lowercase
) -> list[str]:
    """Strings of `letters`."""
    return ["".join(word) for word in _rows("words", count, letters, shortest, longest)]


def texts(
    count: int, of: Iterable[str] | None = None, shortest: int = 0, longest: int = 8
) -> list[str]:
    """From `shortest` to `longest` words out of `of`, with one space between each two."""
    vocabulary = words(12, longest=5) if of is None else of
    rows = _rows("texts", count, vocabulary, shortest, longest)
    return list(dict.fromkeys(" ".join(row) for row in rows))


def lists(
    count: int, of: Iterable[Any] = range(-9, 10), shortest: int = 0, longest: int = 8
) -> list[list[Any]]:
    """Lists of items out of `of`."""
    return _rows("lists", count, of, shortest, longest)


def grids(
    count: int,
    of: Iterable[Any] = range(10),
    rows: int | Iterable[int] = range(1, 5),
    columns: int | Iterable[int] = range(1, 5),
    square: bool = False,
) -> list[list[list[Any]]]:
    """Lists of equally long rows. `rows` and `columns` are each a size or the sizes allowed."""
    cells = _choices("grids", of)
    heights, widths = (
        _choices("grids", [sizes] if isinstance(sizes, int) else sizes) for sizes in (rows, columns)
    )
    shapes = [(n, n) for n in heights] if square else list(itertools.product(heights, widths))
    shapes.sort(key=math.prod)

    def filled(shape: tuple[int, int], choices: list[Any]) -> list[list[Any]]:
        return [_copies(random.choices(choices, k=shape[1])) for _ in range(shape[0])]

    flattest = min(shapes, key=lambda shape: (shape[0], -shape[1]))
    thinnest = min(shapes, key=lambda shape: (shape[1], -shape[0]))
    edges = [filled(shapes[0], cells[:1]), filled(flattest, cells), filled(thinnest, cells)]
    edges += [filled(shapes[-1], cells[:1]), filled(shapes[-1], cells)]
    return _collect(count, edges, lambda: filled(random.choice(shapes), cells), _size)


def pairs(
    count: int, first: Iterable[Any], second: Iterable[Any] | None = None
) -> list[tuple[Any, Any]]:
    """An item out of `first` with one out of `second`, which defaults to `first`."""
    left = _choices("pairs", first)
    right = left if second is None else _choices("pairs", second)

    def draw() -> tuple[Any, Any]:
        item = random.choice(left)
        # Equal items are an edge that chance would seldom give.
        return item, item if second is None and random.random() < 0.1 else random.choice(right)

    edges = itertools.product((left[0], left[-1]), (right[0], right[-1]))
    return [(deepcopy(a), deepcopy(b)) for a, b in _collect(count, edges, draw, _size)]


READY_MADE: dict[str, object] = {
    **{maker.__name__: maker for maker in (ints, floats, words, texts, lists, grids, pairs)},
    "random": random,
    "product": itertools.product,
    "combinations": itertools.combinations,
    "permutations": itertools.permutations,
}


def _rows(
    maker: str, count: int, of: Iterable[Any], shortest: int, longest: int
) -> list[list[Any]]:
    _check_range(maker, shortest, longest)
    if shortest < 0:
        raise ValueError(f"{maker}() cannot make anything of length {shortest}")
    items = _choices(maker, of)

    def draw() -> list[Any]:
        # Some draw on only a few items, so that repeats and ties are common.
        choices = random.choices(items, k=3) if random.random() < 0.3 else items
        return random.choices(choices, k=random.randint(shortest, longest))

    first, last = items[0], items[-1]
    spread = [items[n * len(items) // longest] for n in range(longest)]
    edges = [[first] * shortest, [first], [last], [first] * 2, [first, last], [last, first]]
    edges += [[last] * longest, spread, spread[::-1]]
    fitting = (edge for edge in edges if shortest <= len(edge) <= longest)
    return [_copies(row) for row in _collect(count, fitting, draw, _size)]


def _collect(
    count: int, edges: Iterable[Value], draw: Callable[[], Value], size: Callable[[Value], Any]
) -> list[Value]:
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"the first argument is how many values to make, not {count!r}")
    found = {repr(edge): edge for edge in edges}
    edge_count = len(found)
    for _ in range(count * _DRAWS_PER_VALUE):
        if len(found) >= count:
            break
        value = draw()
        found.setdefault(repr(value), value)
    values = list(found.values())
    return (values[:edge_count] + sorted(values[edge_count:], key=size))[:count]


def _size(value: object) -> tuple[int, float]:
    """How many items and letters a value holds, then how large its numbers are."""
    if isinstance(value, list | tuple):
        sizes = [_size(item) for item in value]
        return sum(1 + length for length, _ in sizes), sum(amount for _, amount in sizes)
    if isinstance(value, str):
        return len(value), 0
    return 0, abs(value) if isinstance(value, int | float) else 0


def _choices(maker: str, of: Iterable[Value]) -> list[Value]:
    # A set's order changes from run to run.
    choices = sorted(of, key=repr) if isinstance(of, set | frozenset) else list(of)
    if not choices:
        raise ValueError(f"{maker}() was given nothing to choose from")
    return choices


def _copies(items: list[Value]) -> list[Value]:
    """So that code which changes one item does not change its twin."""
    return [deepcopy(item) for item in items]


def _check_range(maker: str, low: float, high: float) -> None:
    if low > high:
        raise ValueError(f"{maker}() needs its lower bound first, but {low} is above {high}")
