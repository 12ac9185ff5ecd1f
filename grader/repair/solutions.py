"""Right solutions to learn from, and which of them are nearest to a student's code."""

import builtins
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from grader.repair.alignment import applied, changes_between
from grader.repair.drafts import (
    Draft,
    DraftLine,
    as_new,
    distance,
    is_bare_string,
    opens_block,
    top_level,
    words,
)
from grader.repair.layout import SourceLayout, name_of
from grader.repair.line_syntax_tree import names_bound, names_read
from grader.repair.renaming import masked, renamed, variables_of
from grader.repair.target import RepairTarget, is_searchable

_MOST_ALIGNED = 40


@dataclass(frozen=True)
class Solution:
    text: str
    parts: tuple[str, ...]  # those that it gets right, with no rule broken
    by_classmate: bool = False
    shaky: tuple[str, ...] = ()  # its functions that break a rule of another part


class Neighbour(NamedTuple):
    """A target's lines as a right solution has them, under the student's names."""

    draft: Draft
    by_classmate: bool


class _Excerpt(NamedTuple):
    solution: "_ReadSolution"
    pieces: dict[str, Draft]  # by the name of the student's statement; "" for a whole program
    features: frozenset[object]


class _ReadSolution:
    def __init__(self, solution: Solution) -> None:
        self.given = solution

    @cached_property
    def statements(self) -> list[Draft]:
        return [_without_strings(each) for each in SourceLayout(self.given.text).statements]

    @cached_property
    def bindings(self) -> dict[str, Draft]:
        """The statement in force for each top-level name, imports included."""
        found = {}
        for statement in filter(None, self.statements):
            is_import = words(statement[0].code)[0] in ("import", "from")
            for name in names_bound(statement[0].code) if is_import else [name_of(statement)]:
                found[name] = statement
        return found


class Solutions:
    """The course's own come first, so that they win a tie."""

    def __init__(self, solutions: Sequence[Solution]) -> None:
        self._solutions = [_ReadSolution(solution) for solution in solutions]
        self._excerpts: dict[object, list[_Excerpt]] = {}

    def nearest(self, target: RepairTarget) -> list[Neighbour]:
        """Some that differ from one another, with the fewest tokens to change first."""
        own = _own_pieces(target)
        features = _features(own, target.fixed)
        excerpts = self._excerpts_for(target, tuple(own))
        ranked = sorted(excerpts, key=lambda excerpt: len(excerpt.features ^ features))
        by_course = [
            each for each in ranked[_MOST_ALIGNED:] if not each.solution.given.by_classmate
        ]
        sizes: dict[Draft, tuple[int, bool]] = {}
        for excerpt in ranked[:_MOST_ALIGNED] + by_course:
            draft = _as_students(excerpt, own, target)
            if draft not in sizes:
                whole = applied(target.draft, changes_between(target.draft, draft))
                sizes[draft] = distance(target.draft, whole), excerpt.solution.given.by_classmate
        return [Neighbour(draft, sizes[draft][1]) for draft in sorted(sizes, key=sizes.__getitem__)]

    def _excerpts_for(self, target: RepairTarget, names: tuple[str, ...]) -> list[_Excerpt]:
        """One for each different way to write these statements."""
        wanted = tuple(name for name in names if not name or name in target.fixed)
        key = target.right_in, wanted, target.left_alone if "" in names else ()
        if key not in self._excerpts:
            distinct: dict[object, _Excerpt] = {}
            for solution in self._solutions:
                if set(target.right_in) <= set(solution.given.parts):
                    pieces = _pieces(solution, wanted, target.left_alone)
                    features = _features(pieces, target.fixed)
                    if pieces:
                        distinct.setdefault(features, _Excerpt(solution, pieces, features))
            self._excerpts[key] = list(distinct.values())
        return self._excerpts[key]


def _own_pieces(target: RepairTarget) -> dict[str, Draft]:
    if target.is_whole_program:
        return {"": target.draft}
    return {name_of(statement): statement for statement in top_level(target.draft)}


def _pieces(
    solution: _ReadSolution, names: tuple[str, ...], left_alone: Collection[str]
) -> dict[str, Draft]:
    if "" in names:
        kept = [each for each in solution.statements if name_of(each) not in left_alone]
        pieces = {"": tuple(line for statement in kept for line in statement)}
    else:
        pieces = {name: solution.bindings[name] for name in names if name in solution.bindings}
    is_fit = all(map(is_searchable, pieces.values())) and not pieces.keys() & solution.given.shaky
    return pieces if is_fit else {}


def _features(pieces: dict[str, Draft], fixed: Collection[str]) -> frozenset[object]:
    """Pairs of tokens and whole lines, each as often as it occurs."""
    features: set[object] = set()
    for lines in pieces.values():
        lines = _without_strings(lines)
        for line, tokens in zip(lines, masked(lines, variables_of(lines, fixed)), strict=True):
            for feature in [*pairwise(["", *tokens]), (line.depth, *tokens)]:
                repeat = 0
                while (feature, repeat) in features:
                    repeat += 1
                features.add((feature, repeat))
    return frozenset(features)


def _as_students(excerpt: _Excerpt, own: dict[str, Draft], target: RepairTarget) -> Draft:
    lines: list[DraftLine] = []
    defined = set(target.defined)
    for name, mine in own.items():
        if name in excerpt.pieces:
            theirs = excerpt.pieces[name]
            lines += _needed_for(theirs, excerpt.solution, defined) if name else ()
            lines += renamed(theirs, mine, target.fixed)
        else:
            lines += [line for line in mine if not is_bare_string(line.code)]
    return as_new(lines)


def _needed_for(lines: Draft, solution: _ReadSolution, defined: set[str]) -> list[DraftLine]:
    """The solution's helpers and imports that the lines use, and the student's file lacks."""
    bound = {name for line in lines for name in names_bound(line.code)}
    used = set().union(*(names_read(line.code) for line in lines))
    needed: list[DraftLine] = []
    for name in sorted(used - bound):
        if name in solution.bindings and name not in defined and not hasattr(builtins, name):
            defined.add(name)
            statement = solution.bindings[name]
            if is_searchable(statement):
                needed += [*_needed_for(statement, solution, defined), *statement]
    return needed


def _without_strings(lines: Draft) -> Draft:
    """Docstrings are not borrowed, and nor is a leftover `pass`."""
    kept: list[DraftLine] = []
    for index, line in enumerate(lines):
        is_filler = is_bare_string(line.code) or line.code == "pass"
        ends_block = index + 1 == len(lines) or lines[index + 1].depth < line.depth
        if not is_filler:
            kept.append(line)
        elif ends_block and kept and opens_block(kept[-1].code):
            kept.append(line._replace(code="pass"))
    return tuple(kept)
