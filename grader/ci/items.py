"""A spec as pytest's tree: a file for each problem, a group for each part, an item per test."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

from grader.ci.outcomes import ACCEPTED, DESIGN, HAND_IN, MANUAL, MARKED_BY_HAND, has_design_rules
from grader.ci.part_grader import PartGrader
from grader.errors import UserError
from grader.spec.course import ASSIGNMENT_FILE, locate
from grader.spec.model import Part

_GRADERS = pytest.StashKey[dict[Path, PartGrader]]()


def spec_file(path: Path, parent: pytest.Collector, submission: Path | None) -> pytest.Collector:
    graders = parent.config.stash.setdefault(_GRADERS, {})
    if path.parent not in graders:
        graders[path.parent] = PartGrader(locate(str(path.parent)), submission)
    return SpecFile.from_parent(parent, path=path, grader=graders[path.parent])


class SpecFile(pytest.File):
    def __init__(self, *, grader: PartGrader, **node: Any) -> None:
        super().__init__(**node)
        self._grader = grader

    def collect(self) -> Iterator[pytest.Collector]:
        is_root, named = self.path.name == ASSIGNMENT_FILE, self.session.isinitpath(self.path)
        try:
            parts = self._grader.assignment.parts
        except UserError as error:
            if is_root or named:  # a whole folder reports its faults once
                raise self.CollectError(str(error)) from None
            return
        if is_root and named:
            for name in dict.fromkeys(map(_file_name, parts)):
                path = self.path.with_name(name)
                yield SpecFile.from_parent(self, path=path, grader=self._grader)
        for name, part in zip(_node_names(part.id for part in parts), parts, strict=True):
            if _file_name(part) == self.path.name:
                yield SpecPart.from_parent(self, name=name, part=part, grader=self._grader)


class SpecPart(pytest.Collector):
    def __init__(self, *, part: Part, grader: PartGrader, **node: Any) -> None:
        super().__init__(**node)
        self.part = part
        self.grader = grader

    def collect(self) -> Iterator[pytest.Item]:
        part = self.part
        tests = [(test.name, test.place.line) for test in self.grader.tests_of(part)]
        if part.manual:
            tests = [(MANUAL, part.place.line)]
        elif has_design_rules(part):
            tests.append((DESIGN, part.place.line))
        names = _node_names(title for title, _ in tests)
        for name, (title, line) in zip(names, tests, strict=True):
            item = SpecTest.from_parent(self, name=name, group=self, title=title, line=line)
            if part.manual:
                item.add_marker(pytest.mark.skip(reason=MARKED_BY_HAND))
            yield item

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.part.place.line - 1, self.name


class SpecTest(pytest.Item):
    def __init__(self, *, group: SpecPart, title: str, line: int, **node: Any) -> None:
        super().__init__(**node)
        self._part = group.part
        self._grader = group.grader
        self._title = title
        self._line = line

    def setup(self) -> None:
        self._grader.prepare()  # here, so that a fault of the spec is an error and no failure

    def runtest(self) -> None:
        wanted = (HAND_IN, ACCEPTED), (self._part.id, self._title)
        outcomes = self._grader.outcomes(self._part.id)
        # A test of the spec may itself be called "design rules": then both must pass.
        mine = [outcome for outcome in outcomes if (outcome.suite, outcome.name) in wanted]
        if failures := [outcome.detail for outcome in mine if outcome.state == "failed"]:
            pytest.fail("\n\n".join(failures), pytrace=False)
        if mine[0].state == "skipped":
            # As for a skip marker, the place to report is the spec's line and not this one.
            raise pytest.skip.Exception(mine[0].message, _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"{self._part.id}: {self._title}"


def _file_name(part: Part) -> str:
    return Path(part.place.file).name


def _node_names(titles: Iterable[str]) -> list[str]:
    """Distinct single words, which need no quotes in a shell and which `-k` can match whole."""
    names: list[str] = []
    for title in titles:
        name = word = "_".join(re.findall(r"[\w.-]+", title)) or "test"
        copies = 1
        while name in names:
            copies += 1
            name = f"{word}_{copies}"
        names.append(name)
    return names
