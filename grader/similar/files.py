"""Chooses the files of a hand-in that are compared, and reads them as Python text."""

import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.source.notebook import CellLine, DamagedNotebook, code_of, read_cells
from grader.source.text import decode
from grader.spec.model import AssignmentSpec

# Of one hand-in. They bound the time and memory that a huge or hostile one can take.
MOST_CHARACTERS = 300_000
MOST_LINES = 6000

_SOURCE_ENDINGS = (".py", ".py.txt", ".ipynb")
_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t].*", re.MULTILINE)


@dataclass(frozen=True)
class Code:
    texts: dict[str, str]  # by path
    cells: dict[str, tuple[CellLine, ...]]  # for a notebook, where each line of its text stands
    notes: tuple[str, ...]  # what could not be read


def code_in(
    files: Mapping[str, bytes], assignment: AssignmentSpec, provided: Collection[str]
) -> Code:
    """The files that hold the work, less the course's `provided` ones."""
    expected = {_base(name) for problem in assignment.problems for name in problem.files}
    not_theirs = set(map(_base, provided)) - expected
    texts: dict[str, str] = {}
    cells: dict[str, tuple[CellLine, ...]] = {}
    notes = []
    for path in sorted(files, key=lambda path: (_base(path) not in expected, path)):
        is_source = _base(path).endswith(_SOURCE_ENDINGS) or _base(path) in expected
        if _base(path) in not_theirs:
            continue
        if _base(path).endswith(".ipynb"):
            try:
                notebook = code_of(read_cells(files[path]))
            except DamagedNotebook as error:
                notes.append(f"{path} was not compared: {error}.")
            else:
                texts[path], cells[path] = notebook.text, notebook.places
        elif is_source or _defines_work(decode(files[path][:MOST_CHARACTERS]), assignment):
            texts[path] = decode(files[path])
    work = _work_among(texts, assignment)
    kept = _within_limits(work)
    if kept != work:
        notes.append("It is very long, so only its beginning was compared.")
    return Code(kept, cells, tuple(notes))


def _base(path: str) -> str:
    return posixpath.basename(path).lower()


def _defines_work(text: str, assignment: AssignmentSpec) -> bool:
    return not set(assignment.functions).isdisjoint(_DEFINITION.findall(text))


def _work_among(texts: Mapping[str, str], assignment: AssignmentSpec) -> dict[str, str]:
    """Leaves out other assignments' files, if it is clear which are this one's."""
    named: set[str] = set()
    for problem in assignment.problems:
        found = [path for path in texts if _base(path) in map(_base, problem.files)]
        if not found or problem.anywhere:
            return dict(texts)
        named.update(found)
    named.update(path for path, text in texts.items() if _defines_work(text, assignment))
    imported: set[str] = set()
    for path in named:
        imports = " ".join(_IMPORT.findall(texts[path]))
        imported.update(f"{word.lower()}.py" for word in re.findall(r"\w+", imports))
    return {path: text for path, text in texts.items() if path in named or _base(path) in imported}


def _within_limits(texts: Mapping[str, str]) -> dict[str, str]:
    kept = {}
    characters, lines = MOST_CHARACTERS, MOST_LINES
    for path, text in texts.items():
        if characters <= 0 or lines <= 0:
            break
        kept[path] = "\n".join(text[:characters].split("\n", lines)[:lines])
        characters -= len(text)
        lines -= text.count("\n") + 1
    return kept
