"""Gathers what a class's repairs start from: the right solutions, and the hand-ins' own files."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from grader.discovery.discover import discover
from grader.errors import UserError
from grader.findings import Findings
from grader.gradebook import Gradebook
from grader.intake.handin import HandIn
from grader.intake.model import Receipt, Submission
from grader.plan.model import Plan
from grader.repair.line_syntax_tree import parsed
from grader.repair.solutions import Solution
from grader.repair.target import LONGEST_FILE
from grader.scoring.model import Judged
from grader.source.notebook import DamagedNotebook, source_of
from grader.spec.course import Location
from grader.spec.variants import load_variants


def right_solutions(location: Location, plan: Plan, judged: Sequence[Judged]) -> list[Solution]:
    """The reference's files, then the right variants, then what classmates got right."""
    solutions = list(_of_the_course(location, plan))
    for each in judged:
        solutions += _of_a_classmate(each.findings)
    return list(dict.fromkeys(solutions))


def _of_the_course(location: Location, plan: Plan) -> Iterator[Solution]:
    assignment, files = plan.assignment, plan.materials.reference
    variants = [each for each in load_variants(location, assignment) if each.right]
    for name, data in files.items():
        problems = [problem for problem in assignment.problems if name in problem.files]
        parts = tuple(part.id for problem in problems for part in problem.parts)
        if not parts:
            continue
        text = source_of(name, data)
        yield Solution(text, parts)
        for variant in variants:
            if variant.file in problems[0].files and parsed(variant.text):
                is_script = any(part.runs_script for each in problems for part in each.parts)
                yield Solution(variant.text if is_script else f"{text}\n\n{variant.text}", parts)


def _of_a_classmate(findings: Findings) -> Iterator[Solution]:
    for path, text in findings.sources.items():
        here = [part for part in findings.parts if part.file == path and part.python == 3]
        right = tuple(part.id for part in here if part.correct and not part.violations)
        shaky = {violation.function for part in here for violation in part.violations}
        if right and len(text) <= LONGEST_FILE:
            yield Solution(text, right, by_classmate=True, shaky=tuple(sorted(shaky)))


class Originals:
    """Finds hand-ins where they lay, for their data files, their encoding and their line ends."""

    def __init__(self, course: Path, book: Gradebook) -> None:
        self._course = course
        self._book = book
        self._hand_ins_at = cache(self._discover)

    def hand_in(self, id: str) -> HandIn | None:
        origin = self._book.settings.origins.get(id)
        if origin is None:
            return None
        place = self._course / origin.place
        alone = self._hand_ins_at(place / origin.name) if origin.name and place.is_dir() else []
        if len(alone) == 1:
            return alone[0]
        named = [each for each in self._hand_ins_at(place) if each.receipt.origin == origin.name]
        return next((each for each in named if each.receipt.id == id or len(named) == 1), None)

    def _discover(self, path: Path) -> list[HandIn]:
        book = self._book
        try:
            return discover([path], book.assignment, book.deadline) if path.exists() else []
        except (UserError, OSError):
            return []


def as_graded(hand_in: HandIn | None, findings: Findings) -> Submission:
    """Whose it is does not matter. If it has moved or changed, the stored text stands in."""
    found = hand_in.open() if hand_in else Submission(Receipt(""))
    with contextlib.suppress(DamagedNotebook, KeyError):
        texts = {path: source_of(path, found.files[path]) for path in findings.sources}
        if texts == findings.sources:
            return Submission(Receipt(""), found.files, found.given_names)
    stored = {path: text.encode("utf-8", "replace") for path, text in findings.sources.items()}
    return Submission(Receipt(""), stored)
