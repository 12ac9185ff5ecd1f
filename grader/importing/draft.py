"""What a reader makes of a folder: the files of a spec, before they are tried."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from grader.errors import UserError
from grader.spec.course import ASSIGNMENT_FILE, files_in

USUAL_POINTS = 10

_TOOLS_FOLDERS = re.compile(r"(^|/)(\.(?!meta/)[^/]*|venv|node_modules|site-packages)(/|$)")


class ImportedFolder:
    """The folder to import. It remembers which files were carried over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        found = files_in(path)
        self._files = {name: found[name] for name in found if not _TOOLS_FOLDERS.search(name)}
        self.names = list(self._files)
        self.taken: set[str] = set()

    def read(self, name: str) -> bytes:
        try:
            return self._files[name].read_bytes()
        except KeyError:
            raise UserError(f"{self.path / name} is missing, though the folder names it.") from None
        except OSError as error:
            raise UserError(f"Cannot read {self.path / name}: {error.strerror}.") from error

    def take(self, name: str) -> bytes:
        self.taken.add(name)
        return self.read(name)


@dataclass
class Draft:
    """Files are by their paths within their own folders."""

    title: str
    problems: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)  # parts, by file
    tests: dict[str, bytes] = field(default_factory=dict)
    reference: dict[str, bytes] = field(default_factory=dict)
    starter: dict[str, bytes] = field(default_factory=dict)
    provided: dict[str, bytes] = field(default_factory=dict)
    unsure: bool = False  # only running it can tell whether the `reference` is a starter
    notes: list[str] = field(default_factory=list)  # what could not be carried over
    cases_left_out: dict[str, dict[str, int]] = field(default_factory=dict)  # by cause and file

    def add_part(self, file: str, name: str, points: Fraction | None = None, **keys: Any) -> None:
        taken = {id.casefold() for parts in self.problems.values() for id in parts}
        id = wanted = re.sub(r"[^\w.-]+", "_", name).strip(".-")[:80] or "part"
        copies = 1
        while id.casefold() in taken:
            copies += 1
            id = f"{wanted}_{copies}"
        points = Fraction(USUAL_POINTS) if points is None else points
        number = int(points) if points.denominator == 1 else round(float(points), 6)
        self.problems.setdefault(file, {})[id] = {"points": number, **keys}

    def add_test(self, name: str, source: str) -> str:
        """A test file that the folder did not have. Returns its path."""
        stem = re.sub(r"[^\w-]+", "_", name)[:80]
        while f"tests/{stem}.py".casefold() in map(str.casefold, self.tests):
            stem += "_"
        self.tests[f"tests/{stem}.py"] = source.encode()
        return f"tests/{stem}.py"

    def files(self, name: str) -> dict[str, bytes]:
        """By their paths within a course."""
        spec, problems = dict(self.tests), []
        for file, parts in self.problems.items():
            problem = f"{posixpath.splitext(file)[0].lstrip('_')}.yaml"
            while problem in spec or problem == ASSIGNMENT_FILE:
                problem = f"problem_{problem}"
            spec[problem] = _yaml({"file": file, "parts": parts})
            problems.append(problem)
        spec[ASSIGNMENT_FILE] = _yaml({"title": self.title, "problems": problems})
        folders = {
            f"specs/{name}": spec,
            f"specs/{name}/starter": self.starter,
            f"specs/{name}/provided": self.provided,
            f"reference/{name}": self.reference,
        }
        return {f"{at}/{path}": data for at in folders for path, data in folders[at].items()}


# Gives None for a folder that is not of its kind.
Reader = Callable[[ImportedFolder], Draft | None]


def _yaml(keys: dict[str, Any]) -> bytes:
    text = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return text.encode()
