"""Aligns a student's lines with a right solution's, and lists the differences as changes.

All the changes together turn the one into the other. Any few of them can be made alone.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.repair.drafts import (
    DEFINING,
    Draft,
    DraftLine,
    is_bare_string,
    opens_block,
    size_of,
    words,
)
from grader.repair.line_syntax_tree import (
    Site,
    Splice,
    children,
    precedence,
    replacing,
    sites_of,
    tree_of,
)

_NEVER = 10**6
Pair = tuple[int | None, int | None]  # a line's index in each, or None where it has no partner


class AlignedChange(NamedTuple):
    """It does one of these things, from the student's line at the index `start` on."""

    start: int
    inserted: Draft = ()  # before that line
    removed: int = 0  # so many lines
    depths: tuple[int, ...] = ()  # the new ones of so many lines
    splice: Splice | None = None


def changes_between(own: Draft, right: Draft) -> list[AlignedChange]:
    """In the order of the code."""
    changes: list[AlignedChange] = []
    index = 0  # of the student's next line
    for mine, theirs in _pairs(own, right):
        if theirs is None:
            assert mine is not None
            _add_removal(changes, own, mine)
        elif mine is None:
            _add_insertion(changes, index, right[theirs])
        else:
            if own[mine].depth != right[theirs].depth:
                _add_depth(changes, own, mine, right[theirs].depth)
            splices = _splices(own[mine].code, right[theirs].code)
            changes += [AlignedChange(mine, splice=splice) for splice in splices]
        index += mine is not None
    return changes


def applied(own: Draft, changes: Iterable[AlignedChange]) -> Draft:
    """The depths may need levelling."""
    lines: list[DraftLine | None] = list(own)
    inserted: dict[int, Draft] = {}
    for change in reversed(list(changes)):  # so that no splice moves those before it
        index = change.start
        inserted[index] = change.inserted + inserted.get(index, ())
        lines[index : index + change.removed] = [None] * change.removed
        for at, depth in enumerate(change.depths, index):
            line = lines[at]
            lines[at] = line and DraftLine(depth, line.code, line.number)
        if change.splice and (line := lines[index]):
            lines[index] = DraftLine(line.depth, change.splice.applied(line.code), line.number)
    draft: list[DraftLine] = []
    for index, line in enumerate([*lines, None]):
        draft += inserted.get(index, ())
        if line:
            draft.append(line)
    return tuple(draft)


def _add_removal(changes: list[AlignedChange], own: Draft, index: int) -> None:
    if is_bare_string(own[index].code):
        return
    last = changes[-1] if changes else AlignedChange(-1)
    follows = last.removed and last.start + last.removed == index
    if follows and own[index].depth > own[last.start].depth:  # a block goes with its heading
        changes[-1] = last._replace(removed=last.removed + 1)
    else:
        changes.append(AlignedChange(index, removed=1))


def _add_insertion(changes: list[AlignedChange], index: int, line: DraftLine) -> None:
    new = DraftLine(line.depth, line.code)
    last = changes[-1] if changes else AlignedChange(-1)
    if last.inserted and last.start == index and line.depth > last.inserted[0].depth:
        changes[-1] = last._replace(inserted=(*last.inserted, new))
    else:
        changes.append(AlignedChange(index, inserted=(new,)))


def _add_depth(changes: list[AlignedChange], own: Draft, index: int, depth: int) -> None:
    """Lines that move together are one change."""
    for position in reversed(range(len(changes))):
        last = changes[position]
        follows = last.depths and last.start + len(last.depths) == index
        if follows and last.depths[-1] - own[index - 1].depth == depth - own[index].depth:
            changes[position] = last._replace(depths=(*last.depths, depth))
            return
    changes.append(AlignedChange(index, depths=(depth,)))


def _pairs(own: Draft, right: Draft) -> list[Pair]:
    """The cheapest alignment that keeps the order. In a gap, removals come first."""
    costs = _costs(own, right)
    pairs: list[Pair] = []
    i, j = len(own), len(right)
    while i or j:
        if i and j and costs[i][j] == costs[i - 1][j - 1] + _pair_cost(own[i - 1], right[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif j and costs[i][j] == costs[i][j - 1] + size_of(right[j - 1]):
            j -= 1
            pairs.append((None, j))
        else:
            i -= 1
            pairs.append((i, None))
    return pairs[::-1]


def _costs(own: Draft, right: Draft) -> list[list[int]]:
    """At [i][j], the least cost of aligning the first i lines with the first j."""
    sizes = list(map(size_of, right))
    costs = [[sum(sizes[:j]) for j in range(len(right) + 1)]]
    for mine in own:
        above, size = costs[-1], size_of(mine)
        row = [above[0] + size]
        for j, theirs in enumerate(right):
            row.append(
                min(above[j] + _pair_cost(mine, theirs), above[j + 1] + size, row[j] + sizes[j])
            )
        costs.append(row)
    return costs


def _pair_cost(mine: DraftLine, theirs: DraftLine) -> int:
    return _code_cost(mine.code, theirs.code) + (mine.depth != theirs.depth)


@lru_cache(maxsize=1 << 17)
def _code_cost(mine: str, theirs: str) -> int:
    """Near to the number of tokens to change, and much quicker to find."""
    if opens_block(mine) != opens_block(theirs) or is_bare_string(mine):
        return _NEVER
    if (words(mine)[0] in DEFINING) != (words(theirs)[0] in DEFINING):
        return _NEVER
    own, right = _tokens(mine), _tokens(theirs)
    return max(len(own), len(right)) - len(own & right) + (words(mine)[0] != words(theirs)[0])


@lru_cache(maxsize=1 << 14)
def _tokens(code: str) -> frozenset[tuple[str, int]]:
    counts = Counter(words(code))
    return frozenset((word, repeat) for word in counts for repeat in range(counts[word]))


@lru_cache(maxsize=1 << 14)
def _splices(mine: str, theirs: str) -> tuple[Splice, ...]:
    """The smallest expressions in which two lines differ, or else the whole line."""
    if words(mine) == words(theirs):
        return ()
    own, right = tree_of(mine), tree_of(theirs)
    whole = (Splice(0, len(mine), theirs),)
    keywords = words(mine)[0], words(theirs)[0]
    if not own or not right or (opens_block(mine) and keywords[0] != keywords[1]):
        return whole
    sites = {id(site.node): site for site in (*sites_of(mine), *sites_of(theirs))}
    splices = []
    for old, new in _differences(own, right, sites):
        if not isinstance(old, ast.expr) or id(old) not in sites or id(new) not in sites:
            return whole
        text = theirs[sites[id(new)].start : sites[id(new)].end]
        splices.append(replacing(mine, sites[id(old)], text, precedence(new)))
    return tuple(sorted(splices))


def _differences(
    old: ast.AST, new: ast.AST, sites: dict[int, Site]
) -> Iterator[tuple[ast.AST, ast.AST]]:
    if _outline(old) != _outline(new):
        yield old, new
        return
    found: list[tuple[ast.AST, ast.AST]] = []
    for (_, mine), (_, theirs) in zip(children(old), children(new), strict=True):
        found += _differences(mine, theirs, sites)
    # An operator has no place of its own, so its whole expression is replaced.
    if all(id(mine) in sites and id(theirs) in sites for mine, theirs in found):
        yield from found
    else:
        yield old, new


def _outline(node: ast.AST) -> object:
    """All that a node is, but for what its children are."""
    fields: list[object] = [type(node)]
    for _, content in ast.iter_fields(node):
        for item in content if isinstance(content, list) else [content]:
            fields.append(None if isinstance(item, ast.AST) else repr(item))
        fields.append(",")
    return fields
