"""Small edits to a sequence, which several value types spoil their values with."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

_NOTHING = object()


def interleaved(streams: list[Iterator[Any]]) -> Iterator[Any]:
    """One item of each stream in turn, so that the first few items come from all of them."""
    rounds = zip_longest(*streams, fillvalue=_NOTHING)
    return (item for item in chain.from_iterable(rounds) if item is not _NOTHING)


def rearranged(items: Any) -> Iterator[Any]:
    yield from (items[:-1], items[1:], items[::-1], items + items[-1:], items[:1] + items)
    yield from (items[:0], items[:1], items[1:] + items[:1], items[:1] + items[:-1])


def spread(length: int) -> list[int]:
    """Every index of a short sequence, and a few of a long one."""
    return list(range(length)) if length <= 9 else [0, 1, length // 2, length - 2, length - 1]
