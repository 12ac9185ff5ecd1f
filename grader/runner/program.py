"""A hand-in's files as source, and one of them made ready to load with the modules it imports."""

import posixpath
import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from grader.runner.messages import Raised
from grader.runner.module_names import ModuleNames
from grader.runner.runner import Runner
from grader.source.compiled import Compiled
from grader.source.model import Definition, Outline
from grader.source.text import decode
from grader.spec.model import Assignment, Python
from grader.spec.names import names_in

_SCRATCH_BYTES = 8 << 20
_SCRATCH_FILES = 200
_QUOTED_NAME = re.compile(r"""["'](\w+)""")
_RAW_IO = re.compile(
    r"""open ?\(\s*[^\s"']|/dev/std|\b(?:fileno|FileIO|ctypes|posix)\b"""
    r"|\bos\.(?:read|write|dup|fdopen)|\bfrom os import|\bos as "
)


@dataclass(frozen=True)
class SkippedStatement:
    """A top-level statement that did not run to its end."""

    halted: str = ""
    raised: Raised | None = None


@dataclass(eq=False)
class Program:
    path: str
    python: Python
    modules: dict[str, tuple[str, bytes]]  # by name, the main one first: path and code
    outlines: dict[str, Outline]  # by path
    texts: dict[str, str]
    scratch: dict[str, bytes]  # the files that it finds in its folder
    traceless: bool  # it leaves its worker as it found it
    tested: set[str] = field(default_factory=set)  # the names that the assignment's tests mention
    raw_io: bool = False  # it may use descriptors 0 and 1 themselves, which are costly to set up
    is_script: bool = False  # the assignment runs some file as a whole program
    watched: tuple[str, ...] = ()  # the uses that its code is instrumented for
    # Learnt by loading, so that a statement that hangs is waited for only once.
    skipped: dict[tuple[str, int], SkippedStatement] = field(default_factory=dict)
    crashes: int = 0

    def find(self, name: str) -> tuple[str, Definition] | None:
        for path, outline in self.outlines.items():
            if definition := outline.find(name):
                return path, definition
        return None

    def has_line(self, path: str, line: int) -> bool:
        return 0 < line <= self._line_counts.get(path, 0)

    @cached_property
    def _line_counts(self) -> dict[str, int]:
        return {path: text.count("\n") + 1 for path, text in self.texts.items()}

    def reachable(self, names: tuple[str, ...], avoiding: Container[str] = ()) -> list[str]:
        """These definitions and those that they name, directly or not, nearest first.

        A part that runs a script names none, and may reach them all.
        """
        if not names and self.is_script:
            outlines = self.outlines.values()
            names = tuple({found.name: 0 for each in outlines for found in each.definitions})
        reached = [name for name in names if self.find(name)]
        met = set(reached)
        for name in reached:
            found = self.find(name)
            uses = [used for used in found[1].uses if used not in met] if found else []
            met.update(uses)
            reached += [used for used in uses if used not in avoiding and self.find(used)]
        return reached


class Sources:
    """The files of one hand-in, or of the reference. Each is decoded and parsed on first use."""

    def __init__(
        self,
        runner: Runner,
        assignment: Assignment,
        files: Mapping[str, bytes],
        provided: Mapping[str, bytes],
    ) -> None:
        self._runner = runner
        self._allowed = assignment.python
        self._uses = watched_uses(assignment)
        self._has_scripts = any(part.runs_script for part in assignment.parts)
        self._problems = assignment.problems
        self._tested = _tested_names(assignment)
        self._provided = provided
        self._texts: dict[str, str] = {}
        self._programs: dict[tuple[str, Python], Program] = {}
        self.files = {
            path: data for path, data in files.items() if posixpath.basename(path) not in provided
        }

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = decode(self.files[path])
        return self._texts[path]

    def outline(self, path: str) -> Outline:
        """For a file that will not be run."""
        return self._runner.compile(path, self.text(path), self._allowed, None, None).outline

    def readings(self, path: str) -> tuple[Python, ...]:
        """The versions of Python worth trying, for the file or a module that it imports."""
        paths = self.program(path).outlines
        return tuple(
            dict.fromkeys(read for module in paths for read in self._compile(module).readings)
        )

    def program(self, path: str, python: Python | None = None) -> Program:
        python = python or self._compile(path).outline.python
        if (path, python) not in self._programs:
            self._programs[path, python] = self._assemble(path, python)
        return self._programs[path, python]

    def _compile(self, path: str, python: Python | None = None) -> Compiled:
        likeliest = self._runner.compile(path, self.text(path), self._allowed, None, self._uses)
        if python in (None, likeliest.outline.python):
            return likeliest
        return self._runner.compile(path, self.text(path), self._allowed, python, self._uses)

    def _assemble(self, main: str, python: Python) -> Program:
        names = ModuleNames(main, self.files, self._provided)
        paths = {posixpath.basename(main).removesuffix(".py") or "main": main}
        compiled: dict[str, Compiled] = {}
        pending = [main]
        for path in pending:
            if not path or path in compiled:
                continue
            compiled[path] = self._compile(path, python)
            by_tests = self._imported_by_tests(main) if path == main else []
            for imported in [*self._imports(path, compiled[path].outline), *by_tests]:
                needed = names.needed_for(imported)
                for name in sorted(needed.keys() - paths.keys()):
                    paths[name] = needed[name]
                    pending.append(needed[name])
        texts = {path: self.text(path) for path in compiled}
        return Program(
            main,
            python,
            {name: (path, compiled[path].code if path else b"") for name, path in paths.items()},
            {path: file.outline for path, file in compiled.items()},
            texts,
            self._scratch(main),
            all(file.traceless for file in compiled.values()),
            tested=self._tested,
            is_script=self._has_scripts,
            raw_io=self._provides_raw_io or any(map(_RAW_IO.search, texts.values())),
            watched=self._uses,
        )

    def _imported_by_tests(self, main: str) -> list[str]:
        named = [each for each in self._problems if posixpath.basename(main) in each.files]
        parts = [part for problem in named or self._problems for part in problem.parts]
        names = [name for part in parts for test in part.tests for name in test.imports]
        if "__init__.py" in self.files:  # the hand-in is a package, whose own name was dropped
            stem = posixpath.basename(main).removesuffix(".py")
            names += [f"{name}.{stem}" for name in names if "." not in name]
        return names

    def _imports(self, path: str, outline: Outline) -> list[str]:
        # Relative ones last, since the others may tell the name of their package.
        imports = [*outline.imports, *sorted(outline.from_imports, reverse=True)]
        text = self.text(path)
        if "importlib" in text or "__import__" in text:
            imports += _QUOTED_NAME.findall(text)
        return imports

    @cached_property
    def _provides_raw_io(self) -> bool:
        modules = [data for name, data in self._provided.items() if name.endswith(".py")]
        return any(_RAW_IO.search(data.decode("latin-1")) for data in modules)

    def _scratch(self, main: str) -> dict[str, bytes]:
        beside = _beside(main, self.files)
        ranked = sorted(beside, key=lambda name: (beside[name] != main, name.count("/")))
        files, room = {}, _SCRATCH_BYTES
        for name in ranked[:_SCRATCH_FILES]:
            if len(data := self.files[beside[name]]) <= room:
                files[name] = data
                room -= len(data)
        return files | dict(self._provided)


def watched_uses(assignment: Assignment) -> tuple[str, ...]:
    return tuple(sorted({use for part in assignment.parts for use in part.design.uses}))


def _tested_names(assignment: Assignment) -> set[str]:
    names: set[str] = set()
    for part in assignment.parts:
        for test in part.tests:
            names.update(*map(names_in, test.sources))
    return names


def _beside(main: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """The files in and below the folder of `main`, by their paths from there."""
    folder = main[: main.rfind("/") + 1]
    return {path.removeprefix(folder): path for path in files if path.startswith(folder)}
