"""Joins the pieces that a line was drawn in."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from grader.values.types.plots.model import ChartMark, Series, plain

_DIGITS = 12  # to which two points must agree, as a share of the largest number on their axis
_MOST_TRIED = 8  # of the lines that end at one point, so that a fan of thousands stays quick

_Spot = tuple[float, float]


@dataclass
class _Piece:
    series: Series  # for its name and width
    marks: list[ChartMark]
    spots: list[_Spot]  # its points, rounded


def split_at_gaps(line: Series) -> list[Series]:
    marks = line.marks()
    cuts = (0, *line.gaps, len(marks))
    return [line.with_marks(marks[start:end]) for start, end in pairwise(cuts)]


def joined(lines: list[Series], *, by_name: bool) -> list[Series]:
    """Pieces are joined in the order drawn, and what is left of them from left to right."""
    pieces = _chained(_pieces(lines), by_name)
    for piece in pieces:
        if piece.spots[0] > piece.spots[-1]:
            piece.marks.reverse()
            piece.spots.reverse()
    pieces = _chained(sorted(pieces, key=lambda piece: piece.spots[0]), by_name)
    return [piece.series.with_marks(piece.marks) for piece in pieces]


def without_overdrawn(lines: list[Series]) -> list[Series]:
    """A line that only goes over another shows nothing, unless it has its own name."""
    kept: list[Series] = []
    drawn_by: dict[frozenset[_Spot], int] = {}  # for each point and each stretch between two
    for piece in sorted(_pieces(lines), key=lambda piece: -len(piece.spots)):
        parts = [frozenset([spot]) for spot in piece.spots]
        stretches = [frozenset(pair) for pair in pairwise(piece.spots)]
        under, *others = {drawn_by.get(part) for part in stretches or parts}
        if under is None or others or plain(piece.series.name) not in ("", plain(kept[under].name)):
            drawn_by |= dict.fromkeys(parts + stretches, len(kept))
            kept.append(piece.series)
    return kept


def _pieces(lines: list[Series]) -> list[_Piece]:
    width = max((abs(x) for line in lines for x in line.positions), default=0.0) or 1.0
    height = max((abs(y) for line in lines for y in line.values), default=0.0) or 1.0
    pieces = []
    for line in lines:
        points = zip(line.positions, line.values, strict=True)
        spots = [(round(x / width, _DIGITS), round(y / height, _DIGITS)) for x, y in points]
        pieces.append(_Piece(line, line.marks(), spots))
    return pieces


def _chained(pieces: list[_Piece], by_name: bool) -> list[_Piece]:
    chains = []
    ending_at: dict[_Spot, list[_Piece]] = defaultdict(list)
    for piece in pieces:
        chain = _extended(ending_at, piece, by_name)
        if chain is None:
            chain = piece
            chains.append(chain)
        ending_at[chain.spots[-1]].append(chain)
    return chains


def _extended(ending_at: dict[_Spot, list[_Piece]], piece: _Piece, by_name: bool) -> _Piece | None:
    """Adds the piece to a chain that it carries on, perhaps after going over its last points."""
    for shared, spot in enumerate(piece.spots[:-1], 1):
        for index, chain in enumerate(ending_at.get(spot, [])[:_MOST_TRIED]):
            names = {plain(chain.series.name), plain(piece.series.name)} - {""}
            if shared >= len(chain.spots) or (by_name and len(names) > 1):
                continue
            if chain.spots[-shared:] == piece.spots[:shared]:
                del ending_at[spot][index]
                chain.marks += piece.marks[shared:]
                chain.spots += piece.spots[shared:]
                chain.series = chain.series._replace(name=chain.series.name or piece.series.name)
                return chain
    return None
