"""The little that is kept of each hand-in while a class is ranked."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.similar.code_units import pieces_of
from grader.similar.files import Code
from grader.similar.words import words_in


@dataclass(frozen=True, slots=True)
class PieceProfile:
    """A `Piece` without its lines."""

    name: str
    title: str
    reads: tuple[str, ...]
    features: Sequence[int]  # sorted


@dataclass(frozen=True, slots=True)
class Profile:
    pieces: tuple[PieceProfile, ...] = ()
    words: Sequence[int] = ()
    notes: tuple[str, ...] = ()

    @property
    def features(self) -> set[int]:
        return set().union(*[piece.features for piece in self.pieces])


def profile_of(code: Code) -> Profile:
    pieces = pieces_of(code.texts)
    names = {piece.name for piece in pieces}
    profiles = tuple(
        PieceProfile(piece.name, piece.title, tuple(piece.reads & names), _packed(piece.features))
        for piece in pieces
    )
    return Profile(profiles, _packed(words_in(code.texts.values()).digests), code.notes)


def _packed(digests: Collection[int]) -> Sequence[int]:
    return array("q", sorted(digests))
