"""Compares a class, from the paths that staff name to the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.discovery.discover import discover
from grader.errors import UserError
from grader.gradebook import Gradebook
from grader.gradebook.cautions import listed
from grader.grading.classroom import Progress
from grader.grading.earlier_ids import identify
from grader.grading.planning import refuse_own_reference
from grader.marks.lock import locked
from grader.reports.rows import Row
from grader.similar.comparison import ComparedWork, Comparison, Reader, compare
from grader.similar.files import Code, code_in
from grader.similar.page import write_page, write_sheet
from grader.similar.score_distribution import ScoreDistribution
from grader.similar.teams import read_groups, unknown_members
from grader.spec.course import Location, load_materials


@dataclass(frozen=True)
class SimilarOptions:
    archives: Sequence[Path] = ()
    starters: Sequence[Path] = ()  # other editions than the spec's
    groups: Path | None = None
    shown: int = 50
    jobs: int | None = None


@dataclass(frozen=True)
class SimilarResult:
    comparison: Comparison
    standing: ScoreDistribution
    page: Path
    warnings: list[str]


def compare_class(
    location: Location,
    book: Gradebook,
    paths: Sequence[Path],
    options: SimilarOptions,
    progress: Progress,
) -> SimilarResult:
    materials = load_materials(location)
    reader = Reader(book.assignment, tuple(materials.provided))
    rows = book.previous_rows()
    groups = read_groups(options.groups) if options.groups else {}
    starters = [code_in(materials.starter, book.assignment, ())]
    starters += _starters(options.starters, reader)
    works = _class(location, book, paths, rows) + _archive(options.archives, book)
    if len(works) < 2:
        raise UserError(
            "Only one hand-in was found, so there is nothing to compare it with. "
            "Name the whole class, or add --archive."
        )

    comparison = compare(reader, works, starters, groups, options.jobs, progress)
    standing = ScoreDistribution(comparison)
    page = book.folder.staff / "similar.html"
    write_sheet(page.with_suffix(".csv"), comparison)
    write_page(page, comparison, standing, rows, options.shown)

    warnings = [f"{works[index].id}: {note}" for index, note in comparison.notes()]
    if unknown := unknown_members([work.hand_in.receipt for work in works], groups):
        warnings.append(f"In {options.groups}, but with no hand-in: {listed(unknown)}")
    if book.folder.record().rows:
        with locked(book.folder.staff):
            book.folder.link_similar(book.assignment)
    return SimilarResult(comparison, standing, page, warnings)


def _class(
    location: Location, book: Gradebook, paths: Sequence[Path], rows: Sequence[Row]
) -> list[ComparedWork]:
    """The attempts that `grade` would choose, under the IDs that it would give them."""
    for path in paths:
        refuse_own_reference(path, location)
    people = {row.id: row.people for row in rows}
    hand_ins = discover(paths, book.assignment, book.deadline, people, book.last_day)
    found = identify(hand_ins, paths, location.course, rows, book.settings.origins)
    return [ComparedWork(hand_in) for hand_in in found.hand_ins]


def _archive(paths: Sequence[Path], book: Gradebook) -> list[ComparedWork]:
    works = []
    for hand_in in discover(paths, book.assignment, lambda _: None) if paths else ():
        receipt = replace(hand_in.receipt, id=f"archive/{hand_in.receipt.id}")
        works.append(ComparedWork(replace(hand_in, receipt=receipt), archived=True))
    return works


def _starters(paths: Sequence[Path], reader: Reader) -> list[Code]:
    starters = []
    for path in paths:
        hand_ins = discover([path], reader.assignment, lambda _: None)
        codes = [reader.code(ComparedWork(hand_in)) for hand_in in hand_ins]
        if not any(code.texts for code in codes):
            raise UserError(f"--starter: {path} holds no Python code.")
        starters += codes
    return starters
