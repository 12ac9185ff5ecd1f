"""Proposes simpler versions of a case's variables, the boldest first.

Simpler means shorter, or as long and earlier in the order of `_rank`. Every proposal is strictly
simpler, so a search that takes them cannot go round in circles.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

Path = tuple[Any, ...]  # the keys and indexes that lead to a piece of a value

_FEW = 16  # with more pieces than this, trying every pair of them would use up the search


def simpler(variables: dict[str, Any]) -> Iterator[dict[str, Any]]:
    value = _opened(variables)
    limit = _rank(value)
    for proposals in (_shorter, _blanked, _renamed, _lowered, _swapped):
        for proposal in proposals(value):
            if _rank(proposal) < limit:
                yield _closed(proposal)


class _Text(list[str]):
    """A string as a list of characters, so that one set of edits serves both."""


def _opened(value: Any) -> Any:
    if type(value) is str:
        return _Text(value)
    if type(value) is dict:
        return {key: _opened(held) for key, held in value.items()}
    return type(value)(map(_opened, value)) if type(value) in (list, tuple) else value


def _closed(value: Any) -> Any:
    if type(value) is _Text:
        return "".join(value)
    if type(value) is dict:
        return {key: _closed(held) for key, held in value.items()}
    return type(value)(map(_closed, value)) if type(value) in (list, tuple) else value


def _pieces(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    yield path, value
    if isinstance(value, dict | list | tuple):
        for key, held in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _pieces(held, (*path, key))


def _leaves(value: Any) -> dict[Path, Any]:
    return {path: held for path, held in _pieces(value) if type(held) in (int, float, str)}


def _with(value: Any, changes: dict[Path, Any], path: Path = ()) -> Any:
    if path in changes:
        return changes[path]
    if isinstance(value, dict):
        return {key: _with(held, changes, (*path, key)) for key, held in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_with(held, changes, (*path, at)) for at, held in enumerate(value))
    return value


def _rank(value: Any) -> tuple[int, int, list[Any]]:
    """Fewer pieces, then fewer that are not zero, then lower ones that stand further forward."""
    pieces = [held for _, held in _pieces(value)]
    leaves = [held for held in pieces if type(held) in (int, float, str)]
    filled = [(at, _leaf_rank(leaf)) for at, leaf in enumerate(leaves) if leaf != 0]
    return len(pieces), len(filled), filled


def _leaf_rank(leaf: Any) -> tuple[float, int]:
    """Zero first, then positive before negative; letters before anything else."""
    if type(leaf) is not str:
        return abs(leaf), leaf < 0
    if leaf.isascii() and leaf.isalpha():
        return leaf.isupper(), ord(leaf.lower())
    return 2, ord(leaf)


def _spans(length: int) -> Iterator[tuple[int, int]]:
    """The whole, then halves, quarters and so on down to single items."""
    size = length
    while size:
        yield from ((start, start + size) for start in range(0, length, size))
        size = min(size - 1, (size + 1) // 2)


def _sequences(value: Any) -> dict[Path, Any]:
    return {path: held for path, held in _pieces(value) if isinstance(held, list)}


def _in_step(value: Any) -> Iterator[dict[Path, Any]]:
    """Each sequence alone, then all those of one length, which may have to stay as long."""
    sequences = _sequences(value)
    for path, held in sequences.items():
        if len(path) == 1 or len(sequences) <= _FEW // 2:
            yield {path: held}
    for length in dict.fromkeys(map(len, sequences.values())):
        alike = {path: held for path, held in sequences.items() if len(held) == length}
        if 1 < len(alike) <= _FEW // 2:
            yield alike


def _shorter(value: Any) -> Iterator[Any]:
    for group in _in_step(value):
        length = len(next(iter(group.values())))
        neighbours = [(at, at + 2) for at in range(1, length - 1, 2) if length <= 2 * _FEW]
        for start, stop in (*_spans(length), *neighbours):
            cut = {path: type(held)(held[:start] + held[stop:]) for path, held in group.items()}
            yield _with(value, cut)


def _blanked(value: Any) -> Iterator[Any]:
    filled = [path for path, leaf in _leaves(value).items() if type(leaf) is not str and leaf]
    leaves = _leaves(value)
    for start, stop in _spans(len(filled)):
        yield _with(value, {path: type(leaves[path])(0) for path in filled[start:stop]})


def _renamed(value: Any) -> Iterator[Any]:
    """Change a value wherever it stands, so that what was equal stays equal."""
    leaves = _leaves(value)
    for leaf in dict.fromkeys(leaves.values()):
        here = [path for path, held in leaves.items() if held == leaf]
        for lower in _below(leaf):
            there = [path for path, held in leaves.items() if held == lower]
            yield _with(value, dict.fromkeys(here, lower))
            yield _with(value, dict.fromkeys(here, lower) | dict.fromkeys(there, leaf))
            for name in value:  # ...or within one variable, as in a board but not its index
                yield _with(value, {path: lower for path in here if path[0] == name})


def _lowered(value: Any) -> Iterator[Any]:
    leaves = _leaves(value)
    for path, leaf in leaves.items():
        for lower in _below(leaf):
            yield _with(value, {path: lower})
    if len(leaves) <= _FEW:
        for first, second in combinations(leaves, 2):
            if type(leaves[first]) is type(leaves[second]):
                for lower in _below(leaves[first]):
                    yield _with(value, {first: lower, second: lower})


def _swapped(value: Any) -> Iterator[Any]:
    for group in _in_step(value):
        length = len(next(iter(group.values())))
        for first, second in combinations(range(length if length <= _FEW // 2 + 1 else 0), 2):
            changes = {(*path, first): held[second] for path, held in group.items()}
            changes |= {(*path, second): held[first] for path, held in group.items()}
            yield _with(value, changes)


def _below(leaf: Any) -> list[Any]:
    if type(leaf) is str:
        proposals: list[Any] = [*"abcd", leaf.lower()[:1], "A", "B", " ", "!"]
    elif type(leaf) is float:
        proposals = [0.0, 1.0, 0.5, -1.0, round(leaf, 0), round(leaf, 1), round(leaf / 2, 0)]
    else:
        sign, size = (1 if leaf > 0 else -1), abs(leaf)
        nearer = (size // 2, size * 7 // 8, size - 2, size - 1)
        proposals = [0, 1, -1, 2, 3, 4, 10, *(sign * held for held in nearer)]
    return [held for held in dict.fromkeys(proposals) if _leaf_rank(held) < _leaf_rank(leaf)]
