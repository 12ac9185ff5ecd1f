"""Makes values that are a little off: wrong answers for validators, and new inputs for mutants."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

_NOTHING = object()


def near(value: Any) -> Iterator[Any]:
    """Values of the same type that differ from this one in one small way."""
    return (changed for changed in _changed(value) if changed != value)


def near_output(text: str) -> Iterator[str]:
    lines = text.splitlines(keepends=True)
    for index in _spread(len(lines)):
        yield "".join(lines[:index] + lines[index + 1 :])
    yield from near(text)
    yield text.translate(str.maketrans("0123456789", "1234567890"))


def interleaved(streams: list[Iterator[Any]]) -> Iterator[Any]:
    """One item of each stream in turn, so that the first few items come from all of them."""
    rounds = zip_longest(*streams, fillvalue=_NOTHING)
    return (item for item in chain.from_iterable(rounds) if item is not _NOTHING)


def _changed(value: Any) -> Iterator[Any]:
    kind = type(value)
    if kind is bool:
        yield not value
    elif kind in (int, float):
        yield from map(kind, (value + 1, value - 1, 0, -value, value * 2, value // 2, value * 10))
    elif kind is str:
        yield from _rearranged(value)
        yield from (value.upper(), value.lower(), f"{value}a", f"{value} ")
        yield from (f"{value[:at]}z{value[at + 1 :]}" for at in _spread(len(value)))
    elif kind in (list, tuple):
        yield from interleaved(
            [_rearranged(value), *(_with_item(value, at) for at in _spread(len(value)))]
        )
    elif kind in (set, frozenset):
        yield from map(kind, _changed(tuple(sorted(value, key=repr))))
    elif kind is dict:
        for key in value:
            yield {other: held for other, held in value.items() if other != key}
            yield from (value | {key: changed} for changed in near(value[key]))


def _rearranged(items: Any) -> Iterator[Any]:
    yield from (items[:-1], items[1:], items[::-1], items + items[-1:], items[:1] + items)
    yield from (items[:0], items[:1], items[1:] + items[:1], items[:1] + items[:-1])


def _with_item(items: Any, at: int) -> Iterator[Any]:
    for changed in chain(near(items[at]), [items[at - 1]]):
        yield items[:at] + type(items)([changed]) + items[at + 1 :]


def _spread(length: int) -> list[int]:
    """Every index of a short sequence, and a few of a long one."""
    return list(range(length)) if length <= 9 else [0, 1, length // 2, length - 2, length - 1]
