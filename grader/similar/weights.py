"""How much each feature tells: nothing if the course gave it, and the most if few wrote it."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from grader.similar.profile import PieceProfile, Profile

Weights = dict[int, float]  # by feature, from 0 to 1; a feature that tells nothing is left out
Versions = Counter[tuple[int, ...]]  # how many hand-ins have a function with these features

_LEAST_WEIGHT = 0.01
_PLAIN_PIECE = 3.0  # the summed rarity of a piece's features, up to which they all count in full
_DAMPING_POWER = 0.8  # at 1, no piece could weigh more than a plain one
_LARGE_CLASS = 100  # beyond this, new versions of a function come more slowly than hand-ins
_FEWEST_ALIKE = 5
_ALIKE_SHARE = 0.75
_UNUSED_WORTH = 0.25  # of code that nothing calls, where others have it too
_ASSIGNED_SHARE = 0.2  # of the class: a name that so many define is taken to be asked for


def weigh(
    teams: Sequence[Sequence[Profile]], given: Collection[int], assigned: Collection[str]
) -> Weights:
    """A team is the hand-ins of one student or group, and counts once.

    `given` are the starter's features, and `assigned` the names that the spec asks for.
    """
    everyone = [profile for team in teams for profile in team]
    versions = _versions(everyone)
    variety = {name: _variety(found) for name, found in versions.items()}
    left_out = _seems_given(versions, assigned).union(given)
    entry_points = {*assigned, *_usual_names(everyone)}
    holders: Counter[int] = Counter()
    for team in teams:
        holders.update(set().union(*[profile.features for profile in team]) - left_out)
    rarities = {feature: rarity(count, len(teams)) for feature, count in holders.items()}

    worth: dict[int, float] = defaultdict(float)  # summed over the holders
    used: set[int] = set()
    for team in teams:
        own: dict[int, float] = {}
        for profile in team:
            reached = _reached(profile, entry_points)
            for piece in profile.pieces:
                value = variety[_identity(piece)] * _damping(piece, rarities)
                if piece.name in reached:
                    used.update(piece.features)
                else:
                    value *= _UNUSED_WORTH
                for feature in piece.features:
                    own[feature] = max(value, own.get(feature, 0))
        for feature, value in own.items():
            worth[feature] += value

    weights = {}
    for feature, count in holders.items():
        is_padding = count == 1 and feature not in used
        weight = rarities[feature] * worth[feature] / count
        if weight >= _LEAST_WEIGHT and not is_padding:
            weights[feature] = weight
    return weights


def rarity(holders: int, class_size: int) -> float:
    """1 for what only one pair has, falling to about 0 for what everyone has."""
    if holders <= 2:
        return 1.0
    # The chance that someone outside a pair has it, and the least that this chance can be.
    chance = (holders - 1.5) / (class_size - 1)
    least = 0.5 / (class_size - 1)
    return math.log(chance) / math.log(least)


def _damping(piece: PieceProfile, rarities: Mapping[int, float]) -> float:
    """Keeps one unusual function from outweighing all the others.

    Its features go together: two students who hit on the same approach share most of them at once.
    """
    total = sum(rarities.get(feature, 0) for feature in piece.features)
    return math.pow(_PLAIN_PIECE / max(_PLAIN_PIECE, total), _DAMPING_POWER)


def _identity(piece: PieceProfile) -> str:
    """What the versions of one piece in different hand-ins have in common."""
    return piece.title or piece.name


def _versions(profiles: Sequence[Profile]) -> dict[str, Versions]:
    versions: dict[str, Versions] = defaultdict(Counter)
    for profile in profiles:
        for piece in profile.pieces:
            versions[_identity(piece)][tuple(piece.features)] += 1
    return versions


def _variety(versions: Versions) -> float:
    """From near 0 if the class has few versions of a function, to 1 if it has many.

    A function with few versions came with the starter, or has one natural solution. A match on a
    rare version of it is then more likely to be another edition than a copy.
    """
    count = versions.total()
    many = min(count, math.sqrt(count * _LARGE_CLASS)) / 2
    return min(1, len(versions) / many)


def _seems_given(versions: dict[str, Versions], assigned: Collection[str]) -> set[int]:
    """The features of what nobody was asked to write, and nearly all who have it have alike."""
    features: set[int] = set()
    for name, found in versions.items():
        usual, count = found.most_common(1)[0]
        if name not in assigned and count >= max(_FEWEST_ALIKE, _ALIKE_SHARE * found.total()):
            features.update(usual)
    return features


def _usual_names(profiles: Sequence[Profile]) -> set[str]:
    counts: Counter[str] = Counter()
    for profile in profiles:
        counts.update({piece.name for piece in profile.pieces if piece.name})
    least = max(2, _ASSIGNED_SHARE * len(profiles))
    return {name for name, count in counts.items() if count >= least}


def _reached(profile: Profile, entry_points: set[str]) -> set[str]:
    """The names of the pieces that can run. With no known way in, any of them might."""
    reads: dict[str, list[str]] = defaultdict(list)
    for piece in profile.pieces:
        reads[piece.name] += piece.reads
    waiting = list(entry_points & reads.keys())
    if not waiting:
        return set(reads)
    waiting.append("")
    reached = set()
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached.add(name)
            waiting += reads[name]
    return reached
