"""Proposes simpler versions of a case's variables, the boldest first.

Simpler means shorter, or as long and earlier in the order of `_rank`. Every proposal is strictly
simpler, so a search that takes them cannot go round in circles.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any

from grader.values.registry import type_of

Path = tuple[Any, ...]  # the keys and indexes that lead to a piece of a value

_FEW = 16  # with more pieces than this, trying every pair of them would use up the search
_DEEPEST = 100


def simpler(variables: dict[str, Any]) -> Iterator[dict[str, Any]]:
    value = {name: _opened_whole(variable) for name, variable in variables.items()}
    limit = _rank(value)
    for proposals in (_shorter, _hoisted, _blanked, _renamed, _lowered, _swapped):
        for proposal in proposals(value):
            if _rank(proposal) >= limit:
                continue
            try:
                yield _closed(proposal)
            except ValueError:
                continue  # the edit made no value of its type, such as an array with a short row


class _Text(list[str]):
    """A string as a list of characters, so that one set of edits serves both."""


class _Viewed(tuple[Any, ...]):
    """A value of any other type: its plain view, opened in turn, and then its `_Kept` View."""


class _Kept:
    """What no edit looks into."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _TooDeepOrCircular(Exception):
    """A value is very deep, or holds itself."""


def _opened_whole(value: Any) -> Any:
    try:
        return _opened(value, 0)
    except _TooDeepOrCircular:
        return _Kept(value)


def _opened(value: Any, depth: int) -> Any:
    if depth > _DEEPEST:
        raise _TooDeepOrCircular
    if type(value) is str:
        return _Text(value)
    if type(value) in (int, float):
        return value
    if type(value) is dict:
        return {key: _opened(item, depth + 1) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_opened(item, depth + 1) for item in value)
    view = type_of(value).view(value)
    return _Viewed([_opened(view.plain, depth + 1), _Kept(view)]) if view else _Kept(value)


def _closed(value: Any) -> Any:
    if type(value) is _Kept:
        return value.value
    if type(value) is _Viewed:
        return value[1].value.rebuild(_closed(value[0]))
    if type(value) is _Text:
        return "".join(value)
    if type(value) is dict:
        return {key: _closed(item) for key, item in value.items()}
    return type(value)(map(_closed, value)) if type(value) in (list, tuple) else value


def _pieces(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    yield path, value
    if isinstance(value, dict | list | tuple):
        for key, piece in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _pieces(piece, (*path, key))


def _leaves(value: Any) -> dict[Path, Any]:
    return {path: piece for path, piece in _pieces(value) if type(piece) in (int, float, str)}


def _with(value: Any, changes: dict[Path, Any]) -> Any:
    """A copy that shares with `value` all that is not changed."""
    if () in changes or not changes:
        return changes.get((), value)
    inner_changes: dict[Any, dict[Path, Any]] = {}
    for path, new in changes.items():
        inner_changes.setdefault(path[0], {})[path[1:]] = new
    pieces: Any = dict(value) if isinstance(value, dict) else list(value)
    for key, inner in inner_changes.items():
        pieces[key] = _with(value[key], inner)
    return type(value)(pieces)


def _rank(value: Any) -> tuple[int, int, list[Any]]:
    """Fewer pieces, then fewer that are not zero, then lower ones that stand further forward."""
    count, leaves, pending = 0, [], [value]
    while pending:
        piece = pending.pop()
        count += 1
        if type(piece) in (int, float, str):
            leaves.append(piece)
        elif isinstance(piece, (dict, list, tuple)):
            pending += reversed(piece.values() if isinstance(piece, dict) else piece)
    filled = [(at, _leaf_rank(leaf)) for at, leaf in enumerate(leaves) if leaf != 0]
    return count, len(filled), filled


@lru_cache(maxsize=1024)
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
    return {path: piece for path, piece in _pieces(value) if isinstance(piece, list)}


def _in_step(value: Any) -> Iterator[dict[Path, Any]]:
    """Each sequence alone, then all those of one length, which may have to stay as long."""
    sequences = _sequences(value)
    for path, piece in sequences.items():
        if len(path) == 1 or len(sequences) <= _FEW // 2:
            yield {path: piece}
    for length in dict.fromkeys(map(len, sequences.values())):
        alike = {path: piece for path, piece in sequences.items() if len(piece) == length}
        if 1 < len(alike) <= _FEW // 2:
            yield alike


def _shorter(value: Any) -> Iterator[Any]:
    for group in _in_step(value):
        length = len(next(iter(group.values())))
        neighbours = [(at, at + 2) for at in range(1, length - 1, 2) if length <= 2 * _FEW]
        for start, stop in (*_spans(length), *neighbours):
            cut = {path: type(piece)(piece[:start] + piece[stop:]) for path, piece in group.items()}
            yield _with(value, cut)


def _hoisted(value: Any) -> Iterator[Any]:
    """Put a branch of a tree in the place of the tree, or cut a branch off."""
    nodes = {path: piece for path, piece in _pieces(value) if _label(piece)}
    for path, node in nodes.items():
        for inner_path, inner in _pieces(node, path):
            if inner is not node and _label(inner) == _label(node):
                yield _with(value, {path: inner})
                if isinstance(inner_path[-1], str):  # an attribute, not an item of a list
                    yield _with(value, {inner_path: _Kept(None)})


def _label(piece: Any) -> str:
    return str(piece[1].value.label) if type(piece) is _Viewed else ""


def _blanked(value: Any) -> Iterator[Any]:
    leaves = _leaves(value)
    filled = [path for path, leaf in leaves.items() if type(leaf) is not str and leaf]
    for start, stop in _spans(len(filled)):
        yield _with(value, {path: type(leaves[path])(0) for path in filled[start:stop]})


def _renamed(value: Any) -> Iterator[Any]:
    """Change a value wherever it stands, so that what was equal stays equal."""
    leaves = _leaves(value)
    for leaf in dict.fromkeys(leaves.values()):
        here = [path for path, piece in leaves.items() if piece == leaf]
        for lower in _below(leaf):
            there = [path for path, piece in leaves.items() if piece == lower]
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
            changes = {(*path, first): piece[second] for path, piece in group.items()}
            changes |= {(*path, second): piece[first] for path, piece in group.items()}
            yield _with(value, changes)


def _below(leaf: Any) -> list[Any]:
    if type(leaf) is str:
        proposals: list[Any] = [*"abcd", leaf.lower()[:1], "A", "B", " ", "!"]
    elif type(leaf) is float:
        proposals = [0.0, 1.0, 0.5, -1.0, round(leaf, 0), round(leaf, 1), round(leaf / 2, 0)]
    else:
        sign, size = (1 if leaf > 0 else -1), abs(leaf)
        nearer = (size // 2, size * 7 // 8, size - 2, size - 1)
        proposals = [0, 1, -1, 2, 3, 4, 10, *(sign * smaller for smaller in nearer)]
    return [lower for lower in dict.fromkeys(proposals) if _leaf_rank(lower) < _leaf_rank(leaf)]
