"""Finds where two hand-ins match: which function with which, and which statement with which."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from grader.similar.code_units import Piece
from grader.similar.features import StatementFeatures
from grader.similar.weights import Weights

_LEAST_SHARE = 0.02  # of all that a pair shares, for a match to be worth showing
_MOST_MATCHES = 12
_MOST_HOLDERS = 8  # of a feature within one hand-in that are tried; it bounds the work


@dataclass(frozen=True)
class CodeSection:
    """A function, a method, or all of a file's top-level code."""

    file: str
    title: str  # empty for top-level code
    lines: tuple[int, ...]
    statements: tuple[StatementFeatures, ...]


@dataclass(frozen=True)
class StatementMatch:
    """Two statements that are the same, or nearly, once disguises are undone."""

    first: frozenset[int]  # lines
    second: frozenset[int]
    is_rare: bool


@dataclass(frozen=True)
class Match:
    first: CodeSection
    second: CodeSection
    weight: float
    links: tuple[StatementMatch, ...]


def sections_of(pieces: Sequence[Piece]) -> list[CodeSection]:
    sections = []
    top_level: dict[str, list[StatementFeatures]] = defaultdict(list)
    for piece in pieces:
        if piece.title:
            sections.append(
                CodeSection(piece.file, piece.title, tuple(piece.lines), piece.statements)
            )
        else:
            top_level[piece.file] += piece.statements
    for file, statements in top_level.items():
        lines = frozenset().union(*[statement.lines for statement in statements])
        sections.append(CodeSection(file, "", tuple(sorted(lines)), tuple(statements)))
    return sections


def matches_between(
    first: Sequence[CodeSection], second: Sequence[CodeSection], weights: Weights, rare: Set[int]
) -> list[Match]:
    """The weightiest first. Each section of `first` is in at most one."""
    ours, theirs = list(map(_features, first)), list(map(_features, second))
    found = []
    for index, other in _partners(ours, theirs, weights).items():
        weight = _weight(ours[index] & theirs[other], weights)
        found.append((weight, first[index], second[other]))
    found.sort(key=lambda each: -each[0])
    least = _LEAST_SHARE * sum(weight for weight, _, _ in found)
    return [
        Match(one, other, weight, _links(one.statements, other.statements, weights, rare))
        for weight, one, other in found[:_MOST_MATCHES]
        if weight > least
    ]


def _features(section: CodeSection) -> frozenset[int]:
    return frozenset().union(*[statement.features for statement in section.statements])


def _weight(features: frozenset[int], weights: Weights) -> float:
    return sum(weights.get(feature, 0) for feature in features)


def _partners(
    ours: Sequence[frozenset[int]], theirs: Sequence[frozenset[int]], weights: Weights
) -> dict[int, int]:
    """For each of our sets of features, the one of theirs that shares the most weight with it."""
    holders = defaultdict(list)
    for index, features in enumerate(theirs):
        for feature in features & weights.keys():
            holders[feature].append(index)
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for index, features in enumerate(ours):
        shared: dict[int, float] = defaultdict(float)
        for feature in sorted(features & holders.keys()):
            for other in holders[feature][:_MOST_HOLDERS]:
                shared[other] += weights[feature]
        if shared:
            partners[index] = max(shared, key=lambda other: (shared[other], other not in taken))
            taken.add(partners[index])
    return partners


def _links(
    first: Sequence[StatementFeatures],
    second: Sequence[StatementFeatures],
    weights: Weights,
    rare: Set[int],
) -> tuple[StatementMatch, ...]:
    ours, theirs = [one.features for one in first], [one.features for one in second]
    # Within a match, even what everyone writes is shown to match.
    tie_breaks = {feature: weights.get(feature, 0) + 0.001 for feature in set().union(*ours)}
    links = []
    for index, other in _partners(ours, theirs, tie_breaks).items():
        shared = ours[index] & theirs[other]
        if 2 * len(shared) >= min(len(ours[index]), len(theirs[other])):
            is_rare = not rare.isdisjoint(shared)
            links.append(StatementMatch(first[index].lines, second[other].lines, is_rare))
    return tuple(links)
