"""The pieces of evidence that show a failure.

A kind of evidence is a record in `Evidence`, a step in `evidence_of`, the partial template that
its `template` names in templates/evidence/, and a case in `plain.evidence_lines`.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from grader.findings import Failure, Grid, ScreenText, Terminal
from grader.reports.view.files import Listings, PlaceView
from grader.reports.view.growth import GrowthEvidence
from grader.reports.view.plots import PlotsEvidence, plots_evidence
from grader.reports.view.style import StyleEvidence

_MOST_NAMED_CELLS = 3


@dataclass(frozen=True)
class TextEvidence:
    template: ClassVar[str] = "text.html"

    label: str
    text: str
    is_code: bool = False  # else it was typed or printed


@dataclass(frozen=True)
class GridEvidence:
    template: ClassVar[str] = "grid.html"

    label: str
    rows: tuple[tuple[str, ...], ...]
    marked: frozenset[tuple[int, int]]
    row_edges: frozenset[int]  # the rows and columns before which a new block begins
    column_edges: frozenset[int]
    width: int
    caption: str


@dataclass(frozen=True)
class ComparisonEvidence:
    """Each medium marks the difference with its own symbols."""

    template: ClassVar[str] = "comparison.html"

    about: Literal["value", "output"]
    expected: str | None
    actual: str | None
    file: str = ""  # that holds the text, if it was not printed


@dataclass(frozen=True)
class ScreenEvidence:
    """A run of a whole program, as its terminal showed it."""

    template: ClassVar[str] = "screen.html"

    command: str
    screen: tuple[ScreenText, ...]

    @property
    def has_typing(self) -> bool:
        return any(piece.kind == "typed" for piece in self.screen)


@dataclass(frozen=True)
class PlacesEvidence:
    template: ClassVar[str] = "places.html"

    places: tuple[PlaceView, ...]  # outermost first


Evidence = (
    TextEvidence
    | GridEvidence
    | ComparisonEvidence
    | PlacesEvidence
    | GrowthEvidence
    | PlotsEvidence
    | StyleEvidence
    | ScreenEvidence
)


def evidence_of(failure: Failure, listings: Listings) -> tuple[Evidence, ...]:
    """What went in, what should have come out, what did, and where."""
    pieces = _of_run(failure, failure.terminal) if failure.terminal else _of_call(failure)
    if failure.traceback:
        frames = dict.fromkeys(failure.traceback)
        places = [listings.place(frame.file, frame.line, frame.function) for frame in frames]
        pieces.append(PlacesEvidence(tuple(places)))
    return tuple(pieces)


def _of_call(failure: Failure) -> list[Evidence]:
    pieces: list[Evidence] = []
    if failure.call:
        pieces.append(TextEvidence("Call", failure.call, is_code=True))
    pieces += map(_grid, failure.grids)
    if failure.typed:
        pieces.append(TextEvidence("Typed", failure.typed))
    if failure.expected is not None or failure.actual is not None:
        pieces.append(ComparisonEvidence(failure.about, failure.expected, failure.actual))
    if failure.actual_plot:
        pieces.append(plots_evidence(failure))
    if failure.printed:
        pieces.append(TextEvidence("Printed", failure.printed))
    return pieces


def _of_run(failure: Failure, terminal: Terminal) -> list[Evidence]:
    pieces: list[Evidence] = [TextEvidence(name, text) for name, text in terminal.files.items()]
    typed = "".join(piece.text for piece in terminal.screen if piece.kind == "typed")
    if typed != failure.typed and failure.kind != "syntax":  # the screen lacks some of it
        pieces.append(TextEvidence("To type", failure.typed))
    pieces.append(ScreenEvidence(failure.call, terminal.screen))
    file, expected, actual = terminal.compared_file, failure.expected, failure.actual
    if terminal.exact and (expected is not None or actual is not None):
        pieces.append(ComparisonEvidence("output", expected, actual, file))
    elif expected is not None:  # much may differ that does not count, so nothing is marked
        pieces.append(TextEvidence(f"Expected {file}".strip(), expected or "(nothing)"))
        if file and actual:
            pieces.append(TextEvidence(f"Your {file}", actual))
    return pieces


def _grid(grid: Grid) -> GridEvidence:
    width = max(map(len, grid.rows), default=0)
    return GridEvidence(
        grid.label,
        grid.rows,
        frozenset(grid.marked),
        row_edges=_edges(grid.block, len(grid.rows)),
        column_edges=_edges(grid.block, width),
        width=width,
        caption=_caption(grid),
    )


def _edges(block: int, length: int) -> frozenset[int]:
    return frozenset(range(block, length, block)) if block > 0 else frozenset()


def _caption(grid: Grid) -> str:
    if len(grid.marked) > _MOST_NAMED_CELLS:
        return "Look at the marked cells."
    cells = "; ".join(f"row {row}, column {column}" for row, column in grid.marked)
    return f"Look at {cells}." if cells else ""
