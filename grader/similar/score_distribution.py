"""Where pairs stand in the class: the usual scores, those that stand out, and their groups."""

import bisect
import statistics
from collections import defaultdict
from collections.abc import Sequence

from grader.similar.comparison import Comparison
from grader.similar.ranking import RankedPair
from grader.similar.teams import Clusters

# A pair stands out if it is this many median deviations above the class's median, within bounds.
_DEVIATIONS = 4
_LOWEST_THRESHOLD = 0.6
_HIGHEST_THRESHOLD = 0.85


class ScoreDistribution:
    def __init__(self, comparison: Comparison) -> None:
        self._pairs = comparison.pairs
        best = {index: 0.0 for index, work in enumerate(comparison.works) if not work.archived}
        for pair in self._pairs:
            for index in {pair.first, pair.second} & best.keys():
                best[index] = max(best[index], pair.score)
        self.best_scores = sorted(best.values())  # each hand-in's, with its closest match
        self.median = statistics.median(self.best_scores or [0])
        deviation = statistics.median([abs(s - self.median) for s in self.best_scores] or [0])
        unusual = round(self.median + _DEVIATIONS * deviation, 2)
        self.threshold = min(max(unusual, _LOWEST_THRESHOLD), _HIGHEST_THRESHOLD)
        self.outstanding = [pair for pair in self._pairs if pair.score >= self.threshold]

    def hand_ins_below(self, score: float) -> int:
        """How many have no match as close as this."""
        return bisect.bisect_left(self.best_scores, score)

    def groups(self) -> list[list[RankedPair]]:
        """The pairs that stand out, gathered by the hand-ins that link them."""
        clusters = Clusters((pair.first, pair.second) for pair in self.outstanding)
        groups = defaultdict(list)
        for pair in self.outstanding:
            groups[clusters.of(pair.first)].append(pair)
        return list(groups.values())

    def to_show(self, count: int) -> Sequence[RankedPair]:
        """In order of rank. One large group must not crowd out the others with its many pairs."""
        clusters = Clusters()
        linking = [pair for pair in self.outstanding if clusters.link(pair.first, pair.second)]
        chosen = set(list(dict.fromkeys([*linking, *self._pairs[:count]]))[:count])
        return [pair for pair in self._pairs if pair in chosen]
