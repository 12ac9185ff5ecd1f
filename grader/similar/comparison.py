"""Reads a class and its archive, and ranks the pairs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.grading.classroom import Progress
from grader.grading.pool import map_unordered
from grader.intake.handin import HandIn
from grader.similar.files import Code, code_in
from grader.similar.profile import Profile, profile_of
from grader.similar.ranking import RankedPair, rank
from grader.similar.teams import teams_of
from grader.similar.weights import Weights, rarity, weigh
from grader.spec.model import AssignmentSpec

_RARE = 0.5  # the rarity of what about one hand-in in twenty has, in a class of 200


@dataclass(frozen=True)
class ComparedWork:
    """A hand-in of the class, or one from the archive."""

    hand_in: HandIn
    archived: bool = False

    @property
    def id(self) -> str:
        return self.hand_in.receipt.id


@dataclass(frozen=True)
class Reader:
    assignment: AssignmentSpec
    provided: tuple[str, ...]  # the names of the files that the course provides

    def code(self, work: ComparedWork) -> Code:
        submission = work.hand_in.open()
        if submission.receipt.refusal:
            return Code({}, {}, (submission.receipt.refusal,))
        code = code_in(submission.files, self.assignment, self.provided)
        if not code.texts and not code.notes:
            return Code({}, {}, ("It holds no Python code.",))
        return code

    def profile(self, work: ComparedWork) -> tuple[str, Profile]:
        return work.id, profile_of(self.code(work))


@dataclass(frozen=True)
class Comparison:
    reader: Reader
    works: Sequence[ComparedWork]
    profiles: Sequence[Profile]  # one for each work
    starter_words: frozenset[int]
    weights: Weights
    pairs: Sequence[RankedPair]  # the most alike first

    @cached_property
    def rare_features(self) -> set[int]:
        """Those that count, and that few hand-ins have."""
        holders: Counter[int] = Counter()
        for profile in self.profiles:
            holders.update(profile.features & self.weights.keys())
        size = len(self.profiles)
        return {feature for feature, count in holders.items() if rarity(count, size) >= _RARE}

    def notes(self) -> list[tuple[int, str]]:
        """What could not be compared, with the place of its work."""
        return [(index, note) for index, each in enumerate(self.profiles) for note in each.notes]


def compare(
    reader: Reader,
    works: Sequence[ComparedWork],
    starters: Sequence[Code],
    groups: Mapping[str, str],
    jobs: int | None,
    progress: Progress,
) -> Comparison:
    profiles = _profiles(reader, works, jobs, progress)
    given = [profile_of(starter) for starter in starters]
    teams = teams_of([work.hand_in.receipt for work in works], groups)
    by_team = defaultdict(list)
    for team, profile in zip(teams, profiles, strict=True):
        if profile.pieces:
            by_team[team].append(profile)

    def may_pair(first: int, second: int) -> bool:
        both_archived = works[first].archived and works[second].archived
        return teams[first] != teams[second] and not both_archived

    starter_features = set().union(*[profile.features for profile in given])
    starter_words = frozenset().union(*[profile.words for profile in given])
    weights = weigh(list(by_team.values()), starter_features, reader.assignment.functions)
    pairs = rank(profiles, weights, may_pair)
    return Comparison(reader, works, profiles, starter_words, weights, pairs)


def _profiles(
    reader: Reader, works: Sequence[ComparedWork], jobs: int | None, progress: Progress
) -> list[Profile]:
    def give_up(work: ComparedWork) -> tuple[str, Profile]:
        return work.id, Profile(notes=("The process that was reading it died.",))

    found = {}
    with progress(len(works)) as advance:
        for id, profile in map_unordered(reader.profile, works, jobs, give_up):
            found[id] = profile
            advance()
    return [found[work.id] for work in works]
