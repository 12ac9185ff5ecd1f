"""Scores pairs of hand-ins, in time that grows with the class and not with its square."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.similar.profile import Profile
from grader.similar.weights import Weights

_NEIGHBOURS = 20  # that each hand-in is scored against
_MOST_LOOKED_AT = 3000  # holders of its features, in the search for one hand-in's neighbours
# A score is shared weight over the pair's size, of which the smaller hand-in decides the most,
# so that adding code to a copy gains little.
_SMALLER_SHARE = 0.9
_LEAST_SIZE = 5.0
_FEWEST_FEATURES = 12  # that a pair must share for its full score; one line has about half as many


@dataclass(frozen=True, slots=True)
class RankedPair:
    first: int  # places in the list of profiles; the first is the lower
    second: int
    score: float  # from 0 to 1
    shared: float  # the weight of the features that both have


def rank(
    profiles: Sequence[Profile], weights: Weights, may_pair: Callable[[int, int], bool]
) -> list[RankedPair]:
    """Each hand-in with those that are most like it, the most alike first."""
    holders: dict[int, list[int]] = defaultdict(list)
    sizes = []
    for index, profile in enumerate(profiles):
        features = sorted(profile.features & weights.keys())
        sizes.append(sum(map(weights.__getitem__, features)))
        for feature in features:
            holders[feature].append(index)
    shareable: list[list[int]] = [[] for _ in profiles]  # the rarest first
    for feature in sorted(holders, key=lambda feature: (len(holders[feature]), feature)):
        if len(holders[feature]) > 1:
            for index in holders[feature]:
                shareable[index].append(feature)

    usual = statistics.median(sizes or [0])
    pairs: dict[tuple[int, int], RankedPair] = {}
    for index, features in enumerate(shareable):
        own = set(features)
        others = (other for other in _by_likeness(features, holders) if may_pair(index, other))
        for other in itertools.islice(others, _NEIGHBOURS):
            first, second = sorted((index, other))
            if (first, second) not in pairs:
                common = own.intersection(shareable[other])
                shared = math.fsum(map(weights.__getitem__, common))
                size = _pair_size(sizes[first], sizes[second], usual)
                extent = min(1, len(common) / _FEWEST_FEATURES)
                score = round(extent * shared / size, 4)
                pairs[first, second] = RankedPair(first, second, score, shared)
    return sorted(
        pairs.values(), key=lambda pair: (-pair.score, -pair.shared, pair.first, pair.second)
    )


def _pair_size(one: float, other: float, usual: float) -> float:
    """A small pair counts as nearer the usual size, so that nearly empty hand-ins score low."""
    smaller, larger = sorted((one, other))
    size = _SMALLER_SHARE * smaller + (1 - _SMALLER_SHARE) * larger
    return max(size, math.sqrt(size * usual), _LEAST_SIZE)


def _by_likeness(features: Sequence[int], holders: dict[int, list[int]]) -> list[int]:
    """The hand-ins that have the rarest of these features, those with the most first."""
    counts: Counter[int] = Counter()
    looked_at = 0
    for feature in features:
        counts.update(holders[feature][:_MOST_LOOKED_AT])
        looked_at += len(holders[feature])
        if looked_at > _MOST_LOOKED_AT:
            break
    return [index for index, _ in counts.most_common()]
