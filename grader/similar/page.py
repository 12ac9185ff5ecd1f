"""Writes staff/similar.csv and staff/similar.html."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.files import write_file
from grader.reports.rows import Row
from grader.reports.templating import render
from grader.similar.code_units import pieces_of
from grader.similar.comparison import Comparison
from grader.similar.evidence import ClassEvidence, OtherEvidence
from grader.similar.listing import CodeExcerpt, Listing, MatchMark
from grader.similar.matches import CodeSection, Match, matches_between, sections_of
from grader.similar.ranking import RankedPair
from grader.similar.score_distribution import ScoreDistribution
from grader.similar.words import WrittenWords, words_in
from grader.tables import as_text, format_table

BARS = 20


@dataclass(frozen=True)
class Author:
    id: str
    name: str
    alias: str  # stands for the ID and the name while names are hidden
    anchor: str


@dataclass(frozen=True)
class MatchView:
    share: float  # of the weight of all the matches that are shown
    sides: tuple[CodeExcerpt, CodeExcerpt]


@dataclass(frozen=True)
class PairView:
    rank: int
    authors: tuple[Author, Author]
    score: float
    stands_out: bool
    hand_ins_below: int
    evidence: OtherEvidence
    matches: tuple[MatchView, ...]


@dataclass(frozen=True)
class GroupView:
    members: tuple[Author, ...]
    lowest: float
    highest: float
    ranks: tuple[int, ...]  # of its pairs that the page shows


def write_sheet(path: Path, comparison: Comparison) -> None:
    ids = [as_text(work.id) for work in comparison.works]
    rows = [(ids[pair.first], ids[pair.second], f"{pair.score:.4f}") for pair in comparison.pairs]
    write_file(path, format_table([("first", "second", "score"), *rows]))


def write_page(
    path: Path, comparison: Comparison, standing: ScoreDistribution, rows: Sequence[Row], count: int
) -> None:
    """`rows` are the graded class, if there is one. `count` pairs are shown side by side."""
    views = _Views(comparison, standing, rows)
    shown = standing.to_show(count)
    ranks = {pair: place for place, pair in enumerate(comparison.pairs, 1)}
    members = sorted({index for pair in shown for index in (pair.first, pair.second)})
    heights = Counter(min(int(score * BARS), BARS - 1) for score in standing.best_scores)
    page = render(
        "similar.html",
        title=f"Hand-ins that are alike in {comparison.reader.assignment.title}",
        archived=sum(work.archived for work in comparison.works),
        is_graded=bool(rows),
        standing=standing,
        bars=[heights[bar] for bar in range(BARS)],
        groups=[views.group(pairs, shown, ranks) for pairs in standing.groups()],
        pairs=[views.pair(pair, ranks[pair]) for pair in shown],
        files=[(views.author(index), views.open(index).listing.whole_files()) for index in members],
        notes=[(views.author(index), note) for index, note in comparison.notes()],
    )
    write_file(path, page)


@dataclass(frozen=True)
class _Opened:
    """A hand-in that was read again, this time with its lines."""

    sections: list[CodeSection]
    words: WrittenWords
    listing: Listing


class _Views:
    def __init__(
        self, comparison: Comparison, standing: ScoreDistribution, rows: Sequence[Row]
    ) -> None:
        self._comparison = comparison
        self._standing = standing
        self._evidence = ClassEvidence(comparison, rows)
        self._names = {row.id: row.name for row in rows}
        # By rank, since numbers in the order of the IDs would give the names away.
        by_rank = [index for pair in comparison.pairs for index in (pair.first, pair.second)]
        order = dict.fromkeys([*by_rank, *range(len(comparison.works))])
        self._numbers = {index: number for number, index in enumerate(order, 1)}
        self.open = cache(self._open)

    def author(self, index: int) -> Author:
        work, number = self._comparison.works[index], self._numbers[index]
        people = ", ".join(person.name for person in work.hand_in.receipt.people if person.name)
        name = people or self._names.get(work.id, "")
        alias = f"{'Archive' if work.archived else 'Hand-in'} {number}"
        return Author(work.id, "" if name == work.id else name, alias, f"files-{number}")

    def group(
        self, pairs: Sequence[RankedPair], shown: Sequence[RankedPair], ranks: dict[RankedPair, int]
    ) -> GroupView:
        members = dict.fromkeys(index for pair in pairs for index in (pair.first, pair.second))
        shown_ranks = sorted(ranks[pair] for pair in set(pairs).intersection(shown))
        authors = tuple(map(self.author, members))
        return GroupView(authors, pairs[-1].score, pairs[0].score, tuple(shown_ranks))

    def pair(self, pair: RankedPair, rank: int) -> PairView:
        first, second = self.open(pair.first), self.open(pair.second)
        authors = self.author(pair.first), self.author(pair.second)
        weights, rare = self._comparison.weights, self._comparison.rare_features
        matches = matches_between(first.sections, second.sections, weights, rare)
        total = sum(match.weight for match in matches)
        return PairView(
            rank,
            authors,
            pair.score,
            stands_out=pair.score >= self._standing.threshold,
            hand_ins_below=self._standing.hand_ins_below(pair.score),
            evidence=self._evidence.between(
                authors[0].id, authors[1].id, first.words, second.words
            ),
            matches=tuple(
                MatchView(match.weight / total, _sides(match, first.listing, second.listing))
                for match in matches
            ),
        )

    def _open(self, index: int) -> _Opened:
        code = self._comparison.reader.code(self._comparison.works[index])
        sections = sections_of(pieces_of(code.texts))
        return _Opened(sections, words_in(code.texts.values()), Listing(code))


def _sides(match: Match, first: Listing, second: Listing) -> tuple[CodeExcerpt, CodeExcerpt]:
    """A temporary's line can feed several statements, and takes the mark of the first."""
    ours: dict[int, MatchMark] = {}
    theirs: dict[int, MatchMark] = {}
    number = 0
    for link in match.links:
        our_lines, their_lines = link.first - ours.keys(), link.second - theirs.keys()
        if our_lines and their_lines:
            number += 1
            ours |= dict.fromkeys(our_lines, MatchMark(number, link.is_rare))
            theirs |= dict.fromkeys(their_lines, MatchMark(number, link.is_rare))
    return first.excerpt(match.first, ours), second.excerpt(match.second, theirs)
