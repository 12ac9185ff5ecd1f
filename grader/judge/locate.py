"""Decides which of a hand-in's files is graded for each part."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.findings import Note
from grader.intake.model import Submission
from grader.judge.starter import Starter
from grader.runner.program import Sources
from grader.source.cells import is_notebook
from grader.spec.model import AssignmentSpec, Part, Problem

Wanted = Sequence[tuple[Problem, Part]]

_NEVER_SOURCE = (".pyc", ".ipynb", ".pdf", ".html", ".json", ".md", ".rtf", ".doc", ".docx")
_MOST_CANDIDATES = 50
_MOST_LISTED = 12


class Located(NamedTuple):
    path: str = ""  # empty when there is none to grade
    renamed: bool = False
    note: Note | None = None


class Locator:
    def __init__(
        self, assignment: AssignmentSpec, submission: Submission, sources: Sources, starter: Starter
    ) -> None:
        self._assignment = assignment
        self._given_names = submission.given_names
        self._sources = sources
        self._starter = starter
        self._located: dict[object, Located] = {}

    def locate(self, problem: Problem, id: str) -> Located:
        """Parts that share a file are found together; those that may be anywhere, one by one."""
        key = id if problem.anywhere else problem.files
        if key not in self._located:
            wanted = [
                (other, sibling)
                for other in self._assignment.problems
                for sibling in other.parts
                if (sibling.id if other.anywhere else other.files) == key
            ]
            self._located[key] = self._choose(problem, wanted)
        return self._located[key]

    def _choose(self, problem: Problem, wanted: Wanted) -> Located:
        named = [path for path in self._sources.files if self._is_named(path, problem)]
        others = (
            []
            if any(self._written(path, wanted) for path in named)
            else self._others(problem, wanted)
        )
        if named:  # but the work may be in a copy, beside a starter that was left as it came
            others = [path for path in others if path not in named and self._written(path, wanted)]
        candidates = others or named
        if not candidates:
            return Located(note=self._missing(problem))
        best = self._best(candidates, problem, wanted) if len(candidates) > 1 else candidates
        usual = problem.files[0]
        if damage := self._sources.damage(best[0]):
            message = (
                f"`{best[0]}` cannot be read as a notebook: {damage}. "
                "Save it from Jupyter again, and hand that in."
            )
            return Located(note=Note("missing", message))
        if len(best) > 1:
            message = (
                f"More than one file could be `{usual}`: {_listed(best)}. "
                "None was graded. Keep only the one that you mean."
            )
            return Located(note=Note("ambiguous", message))
        path = best[0]
        is_expected = path in named or self._is_export(path, problem)
        if not (is_expected or problem.anywhere or self._given_names.get(path) == ""):
            message = f"`{path}` was graded as `{usual}`. Give it exactly that name."
            return Located(path, True, Note("renamed", message, path))
        passed_over = [
            other for other in candidates if self._sources.text(other) != self._sources.text(path)
        ]
        if passed_over and not problem.anywhere:
            message = f"`{path}` was graded, and not {_listed(passed_over)}."
            return Located(path, note=Note("chosen", message, path))
        return Located(path)

    def _is_named(self, path: str, problem: Problem) -> bool:
        given = self._given_names.get(path, "")
        return any(
            name in (path, posixpath.basename(path), posixpath.basename(given))
            or path.endswith(f"/{name}")
            for name in problem.files
        )

    def _is_export(self, path: str, problem: Problem) -> bool:
        names = [posixpath.splitext(name)[0] + ".py" for name in problem.files if is_notebook(name)]
        return posixpath.basename(self._given_names.get(path) or path) in names

    def _other_notebooks(self, problem: Problem) -> list[str]:
        """A notebook may define no function to be known by, so any one that is unclaimed counts."""
        asked = {name for other in self._assignment.problems for name in other.files}
        return [
            path
            for path in self._sources.files
            if self._sources.is_notebook(path)
            and not self._bears_another_name(path, problem)
            and (self._resembles(path, problem) or asked == set(problem.files))
        ]

    def _others(self, problem: Problem, wanted: Wanted) -> list[str]:
        """Files under another name that define what is wanted, or are named much like it."""
        if is_notebook(problem.files[0]) and (notebooks := self._other_notebooks(problem)):
            return sorted(notebooks)[:_MOST_CANDIDATES]
        names = "|".join(re.escape(name) for _, part in wanted for name in part.functions)
        defines = re.compile(rf"^[ \t]*(?:(?:def|class)\s+(?:{names})\b|(?:{names})\s*=)", re.M)
        found = [
            path
            for path in sorted(self._sources.files, key=lambda path: (path.count("/"), path))
            if not path.lower().endswith(_NEVER_SOURCE)
            and (problem.anywhere or not self._bears_another_name(path, problem))
            and (
                (names and defines.search(self._sources.text(path)))
                or (self._resembles(path, problem) and path.lower().endswith((".py", ".py.txt")))
                or self._is_the_nameless_upload(path)
                or self._is_the_only_script(path, problem)
            )
        ]
        return found[:_MOST_CANDIDATES]

    def _is_the_nameless_upload(self, path: str) -> bool:
        one_file = len({problem.files for problem in self._assignment.problems}) == 1
        return one_file and self._given_names.get(path) == ""

    def _is_the_only_script(self, path: str, problem: Problem) -> bool:
        """A script has no functions to be known by, but it may be all that was asked and sent."""
        if not (path.endswith(".py") and any(part.runs_script for part in problem.parts)):
            return False
        one_file = len({problem.files for problem in self._assignment.problems}) == 1
        return one_file and sum(other.endswith(".py") for other in self._sources.files) == 1

    def _bears_another_name(self, path: str, problem: Problem) -> bool:
        own = self._resembles(path, problem)
        return any(
            self._is_named(path, other) or self._resembles(path, other) > own
            for other in self._assignment.problems
            if other.files != problem.files
        )

    def _resembles(self, path: str, problem: Problem) -> int:
        """The length of the problem's name within the file's, numbering and case aside."""
        own = posixpath.basename(path).casefold()
        stems = (re.sub(r"^\d+[._-]|\.(py|ipynb)$", "", name.casefold()) for name in problem.files)
        within = (s for s in stems if re.search(rf"(?<![a-z]){re.escape(s)}(?![a-z0-9])", own))
        return max(map(len, within), default=0)

    def _written(self, path: str, wanted: Wanted) -> int:
        return sum(self._starter.written(*sought, self._sources, path) for sought in wanted)

    def _best(self, paths: list[str], problem: Problem, wanted: Wanted) -> list[str]:
        """Those of the first rank, less any that are copies of one another."""

        def rank(path: str) -> tuple[object, ...]:
            written = self._written(path, wanted)
            if self._is_named(path, problem):
                return bool(written), -path.count("/")
            foreign = any(self._foreign_functions(path, problem))
            same_kind = path.lower().endswith(".ipynb" if is_notebook(problem.files[0]) else ".py")
            resembles = bool(self._resembles(path, problem))
            return bool(written), resembles, written, not foreign, same_kind, -path.count("/")

        ranks = {path: rank(path) for path in paths}
        first = max(ranks.values())
        distinct: dict[object, str] = {}
        for path in paths:
            if ranks[path] == first:
                distinct.setdefault(first[0] and self._content(path, problem, wanted), path)
        return list(distinct.values())

    def _content(self, path: str, problem: Problem, wanted: Wanted) -> object:
        if not problem.anywhere:
            return self._sources.text(path).strip()
        program = self._sources.program(path)
        found = map(program.find, program.reachable(wanted[0][1].functions))
        return tuple(definition.shape for _, definition in filter(None, found))

    def _foreign_functions(self, path: str, problem: Problem) -> Iterator[str]:
        outline = self._sources.outline(path)
        for other in self._assignment.problems:
            if other.files != problem.files and not other.anywhere:
                yield from filter(outline.find, other.functions)

    def _missing(self, problem: Problem) -> Note | None:
        if all(part.bonus for part in problem.parts):
            return None
        files = _listed(sorted(self._sources.files)) or "no files"
        return Note("missing", f"`{problem.files[0]}` was not found. The hand-in has {files}.")


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _MOST_LISTED} more" if len(paths) > _MOST_LISTED else ""
    return ", ".join(f"`{path}`" for path in paths[:_MOST_LISTED]) + more
