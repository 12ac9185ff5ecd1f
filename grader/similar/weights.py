"""How much each feature tells: nothing if the course gave it, and the most if few wrote it."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from grader.similar.profile import PieceProfile, Profile

Weights = dict[int, float]  # by feature, from 0 to 1; a feature that tells nothing is left out

_STEEPNESS = 1.5  # how fast a feature's weight falls as more hand-ins have it
_LEAST_WEIGHT = 0.01
_UNUSED_WORTH = 0.25  # of code that nothing calls, where others have it too
_ASSIGNED_SHARE = 0.2  # of the class: a name that so many define is taken to be asked for


def weigh(
    teams: Sequence[Sequence[Profile]], given: Collection[int], assigned: Collection[str]
) -> Weights:
    """A team is the hand-ins of one student or group, and counts once.

    `given` are the starter's features, and `assigned` the names that the spec asks for.
    """
    everyone = [profile for team in teams for profile in team]
    variety = _variety(everyone)
    entry_points = {*assigned, *_usual_names(everyone)}
    holders: Counter[int] = Counter()
    worth: dict[int, float] = defaultdict(float)  # summed over the holders
    used: set[int] = set()
    for team in teams:
        own: dict[int, float] = {}
        for profile in team:
            reached = _reached(profile, entry_points)
            rated = []
            for piece in profile.pieces:
                is_used = piece.name in reached
                rated.append((variety[_identity(piece)] * (1 if is_used else _UNUSED_WORTH), piece))
                if is_used:
                    used.update(piece.features)
            for value, piece in sorted(rated, key=lambda pair: pair[0]):
                own |= dict.fromkeys(piece.features, value)
        holders.update(own.keys())
        for feature, value in own.items():
            worth[feature] += value

    weights = {}
    for feature, count in holders.items():
        is_padding = count == 1 and feature not in used
        weight = rarity(count, len(teams)) * worth[feature] / count
        if weight >= _LEAST_WEIGHT and not is_padding and feature not in given:
            weights[feature] = weight
    return weights


def rarity(holders: int, class_size: int) -> float:
    """1 for what only one pair has, falling to about 0 for what everyone has."""
    if holders <= 2:
        return 1.0
    # The chance that someone outside a pair has it, and the least that this chance can be.
    chance = (holders - 1.5) / (class_size - 1)
    least = 0.5 / (class_size - 1)
    return math.pow(math.log(chance) / math.log(least), _STEEPNESS)


def _identity(piece: PieceProfile) -> str:
    """What the versions of one piece in different hand-ins have in common."""
    return piece.title or piece.name


def _variety(profiles: Sequence[Profile]) -> dict[str, float]:
    """For each function, from near 0 if the class has few versions of it, to 1 if it has many.

    A function with few versions came with the starter, or has one natural solution. A match on a
    rare version of it is then more likely to be another edition than a copy.
    """
    versions: dict[str, list[int]] = defaultdict(list)
    for profile in profiles:
        for piece in profile.pieces:
            versions[_identity(piece)].append(hash(tuple(piece.features)))
    return {name: min(1, 2 * len(set(found)) / len(found)) for name, found in versions.items()}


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
