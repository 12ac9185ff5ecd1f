"""The order of the search, and when it ends.

Small edits come first, since most mistakes need only one. Aligning with a right solution nearly
always gives some repair, whose size then bounds the rest: borrowed pieces, chains of edits,
and small edits in the place of large ones. Every choice depends on outcomes and counts of steps
alone, so a search repeats.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from grader.repair.alignment import AlignedChange, applied, changes_between
from grader.repair.draft_filter import DraftFilter
from grader.repair.drafts import (
    Draft,
    distance,
    is_bare_string,
    levelled,
    size_of,
    unreachable_lines,
)
from grader.repair.edits import Editor
from grader.repair.solutions import Neighbour, Solutions
from grader.repair.target import RepairTarget

_TINY = 3  # tokens; nothing is gained by looking further
_ANY_SIZE = 10**6
_SHRUNK, _BORROWED_FROM = 10, 3  # how many of the nearest solutions
_MOST_REFUSALS = 5  # by the proof, in one stage
_LONGEST_RUN = 4  # of neighbouring changes that are dropped at once
_FEW_CHANGES = 12  # among which every pair is tried
_LONGEST_CHAIN = 6
_BEAM = 2
_MOST_FIRST_SLIPS = 10


class Patch(NamedTuple):
    size: int
    by_classmate: bool  # it may hold a classmate's code
    draft: Draft


class Search:
    """`proves` has the last word on a draft that has passed the screen."""

    def __init__(
        self,
        target: RepairTarget,
        screen: DraftFilter,
        solutions: Solutions,
        proves: Callable[[Draft], bool],
    ) -> None:
        self._target = target
        self._original = target.draft
        self._screen = screen
        self._solutions = solutions
        self._proves = proves
        self._editor = Editor(target.layout, screen.suspect_lines())
        self._unreachable = unreachable_lines(target.draft)
        self._budget = 0
        self._best: Patch | None = None

    def smallest(self, steps: int) -> Patch | None:
        """Each stage may spend its share of the steps."""
        stages = (
            (self._small_edits, 0.25),
            (self._aligned, 0.3),
            (self._borrowed, 0.1),
            (self._pairs, 0.1),
            (self._chains, 0.1),
            (self._polished, 0.15),
        )
        for stage, share in stages:
            if self._bound > _TINY:
                self._budget = self._screen.trials.spent + int(share * steps)
                stage()
        return self._best

    def needs_only_secret_checks(self, patch: Patch) -> bool:
        """Whether some of the patch could be left out, as far as visible tests can tell."""
        fewer = [[], *_with_fewer(self._changes(patch))]
        drafts = [levelled(applied(self._original, some)) for some in fewer]
        return any(map(self._screen.passes_visible_checks, filter(None, drafts)))

    @property
    def _bound(self) -> int:
        return self._best.size if self._best else _ANY_SIZE

    @property
    def _has_steps(self) -> bool:
        return self._screen.trials.spent < self._budget

    @cached_property
    def _neighbours(self) -> list[Neighbour]:
        return self._solutions.nearest(self._target)

    def _small_edits(self) -> None:
        # The original itself passes if all that was wrong is its indentation.
        self._prove_first(self._passing(self._with_edits(self._original)))

    def _borrowed(self) -> None:
        for neighbour in self._neighbours[:_BORROWED_FROM]:
            drafts = self._editor.borrowed(self._original, neighbour.draft)
            self._prove_first(self._passing(drafts, neighbour.by_classmate))

    def _aligned(self) -> None:
        if self._best:  # so only a few changes together could be smaller
            for neighbour in self._neighbours[:_SHRUNK]:
                choices = _with_only_a_few(changes_between(self._original, neighbour.draft))
                drafts = (applied(self._original, choice) for choice in choices)
                self._prove_first(self._passing(drafts, neighbour.by_classmate))
            return
        trails: list[list[Patch]] = []
        for neighbour in self._neighbours:
            if len(trails) < _SHRUNK and (trail := self._shrink(neighbour, trails)):
                trails.append(trail)
        self._prove_first(sorted({patch for trail in trails for patch in trail}))
        self._prove_first(sorted(trail[0] for trail in trails))  # the likeliest to keep every rule

    def _shrink(self, neighbour: Neighbour, others: list[list[Patch]]) -> list[Patch]:
        """Ever smaller patches that pass, from all the changes on."""
        trail: list[Patch] = []
        choices = [changes_between(self._original, neighbour.draft)]
        smallest = min((other[-1].size for other in others), default=_ANY_SIZE)
        while found := self._first_choice(choices, neighbour.by_classmate, trail):
            changes, patch = found
            trail.append(patch)
            choices = list(_with_fewer(changes))
            if len(trail) == 1:
                choices += [few for few in _with_only_a_few(changes) if self._size(few) < smallest]
        return trail

    def _size(self, changes: list[AlignedChange]) -> int:
        return distance(self._original, applied(self._original, changes))

    def _first_choice(
        self, choices: list[list[AlignedChange]], by_classmate: bool, trail: list[Patch]
    ) -> tuple[list[AlignedChange], Patch] | None:
        """The smallest choice of changes that passes."""
        by_draft = {levelled(applied(self._original, choice)): choice for choice in choices}
        below = trail[-1].size if trail else _ANY_SIZE
        for patch in self._passing(filter(None, by_draft), by_classmate, below):
            return by_draft[patch.draft], patch
        return None

    def _pairs(self) -> None:
        """Two mistakes of one token each, of which one may hide the other."""
        for base in self._most_hopeful(self._original, below=2)[:_MOST_FIRST_SLIPS]:
            self._prove_first(self._passing(self._editor.one_token_edits(base)))

    def _chains(self) -> None:
        """Goes on from the edits that bring the code nearest to passing."""
        bases = [self._original]
        for _ in range(_LONGEST_CHAIN):
            hopeful: list[Draft] = []
            for base in bases:
                hopeful += self._most_hopeful(base, below=self._bound - 1)[:_BEAM]
            bases = hopeful[:_BEAM]
            for base in bases:
                self._prove_first(self._passing(self._with_edits(base)))

    def _most_hopeful(self, base: Draft, below: int) -> list[Draft]:
        if not self._has_steps:
            return []
        drafts = [patch.draft for patch in self._sized(self._editor.small(base), below)]
        return self._screen.most_hopeful(base, drafts, self._budget)

    def _with_edits(self, base: Draft) -> Iterator[Draft]:
        yield base
        yield from self._editor.small(base)

    def _polished(self) -> None:
        """Tries a small edit in the place of each change of the best patch, the largest first."""
        polished = None
        while self._best is not polished and self._best:
            polished = self._best
            changes = self._changes(polished)
            choices = [[other for other in changes if other is not change] for change in changes]
            for choice in [changes, *sorted(choices, key=self._size)]:
                base = levelled(applied(self._original, choice))
                if base and self._best is polished:
                    drafts = [each for each in self._with_edits(base) if not self._pads(base, each)]
                    self._prove_first(self._passing(drafts, polished.by_classmate))

    def _pads(self, base: Draft, draft: Draft) -> bool:
        """A needless `[:]` on a new line can match tokens of the old one, and so seem smaller."""
        if len(base) != len(draft):
            return False
        for old, new in zip(base, draft, strict=True):
            if old != new and size_of(new) > size_of(old) and old not in self._original:
                return True
        return False

    def _changes(self, patch: Patch) -> list[AlignedChange]:
        code = tuple(line for line in patch.draft if not is_bare_string(line.code))
        return changes_between(self._original, code)

    def _passing(
        self, drafts: Iterable[Draft], by_classmate: bool = False, below: int = 0
    ) -> Iterator[Patch]:
        """Those smaller than `below`, or else than the best so far, smallest first."""
        if not self._has_steps:
            return
        patches = {each.draft: each for each in self._sized(drafts, below or self._bound)}
        for draft in self._screen.passing(patches, self._budget):
            yield patches[draft]._replace(by_classmate=by_classmate)

    def _sized(self, drafts: Iterable[Draft], below: int) -> list[Patch]:
        patches = []
        for draft in dict.fromkeys(filter(None, map(levelled, drafts))):
            size = distance(self._original, draft)
            # An early `return` above the student's code would be small, and mend none of it.
            if size < below and unreachable_lines(draft) <= self._unreachable:
                patches.append(Patch(size, False, draft))
        return sorted(patches, key=lambda patch: patch.size)

    def _prove_first(self, patches: Iterable[Patch]) -> None:
        for refusals, patch in enumerate(patches):
            if refusals == _MOST_REFUSALS or patch.size >= self._bound:
                return
            if self._proves(patch.draft):
                self._best = patch
                return


def _with_fewer(changes: list[AlignedChange]) -> Iterator[list[AlignedChange]]:
    for length in range(1, _LONGEST_RUN + 1):
        for start in range(len(changes) - length + 1):
            yield changes[:start] + changes[start + length :]
    if len(changes) <= _FEW_CHANGES:
        yield from map(list, combinations(changes, max(len(changes) - 2, 0)))


def _with_only_a_few(changes: list[AlignedChange]) -> Iterator[list[AlignedChange]]:
    for length in range(1, _LONGEST_RUN + 1):
        for start in range(len(changes) - length + 1):
            yield changes[start : start + length]
    if len(changes) <= _FEW_CHANGES:
        yield from map(list, combinations(changes, 2))
