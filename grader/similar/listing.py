"""A hand-in's code as the page shows it: whole files, and excerpts with their matches marked."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from grader.reports.highlight import highlighted
from grader.reports.wording import shortened
from grader.similar.files import Code
from grader.similar.matches import CodeSection

_LONGEST_LINE = 400
_MOST_LINES = 1000  # of a hand-in's whole files
_MOST_EXCERPT_LINES = 120
_LONGEST_UNMARKED = 6  # lines in a row; more are folded


@dataclass(frozen=True)
class MatchMark:
    number: int  # the same on both sides
    is_rare: bool


@dataclass(frozen=True)
class ListedLine:
    label: str  # its number, after its cell's in a notebook
    code: Markup
    mark: MatchMark | None = None
    is_anchor: bool = False  # the line that the other side's links lead to
    folded: int = 0  # how many lines were left out before it


@dataclass(frozen=True)
class CodeExcerpt:
    file: str
    title: str
    lines: tuple[ListedLine, ...]
    left_out: int = 0  # after its last line


class Listing:
    def __init__(self, code: Code) -> None:
        self._cells = code.cells
        self._markup = {path: _highlighted(text) for path, text in code.texts.items()}

    def whole_files(self) -> list[CodeExcerpt]:
        files = []
        room = _MOST_LINES
        for path, markup in self._markup.items():
            shown = min(room, len(markup))
            lines = [self._line(path, number) for number in range(1, shown + 1)]
            files.append(CodeExcerpt(path, "", tuple(lines), len(markup) - shown))
            room -= shown
        return files

    def excerpt(self, section: CodeSection, marks: dict[int, MatchMark]) -> CodeExcerpt:
        """`marks` are by line."""
        numbers = [n for n in section.lines if n <= len(self._markup[section.file])]
        kept = _without_long_gaps(numbers, marks)
        anchors = {marks[number]: number for number in reversed(kept) if number in marks}
        lines = []
        for index, number in enumerate(kept[:_MOST_EXCERPT_LINES]):
            mark = marks.get(number)
            folded = number - kept[index - 1] - 1 if index else 0
            line = self._line(section.file, number)
            is_anchor = mark is not None and anchors[mark] == number
            lines.append(ListedLine(line.label, line.code, mark, is_anchor, folded))
        return CodeExcerpt(section.file, section.title, tuple(lines), len(kept) - len(lines))

    def _line(self, path: str, number: int) -> ListedLine:
        label = str(number)
        if number <= len(self._cells.get(path, ())):
            place = self._cells[path][number - 1]
            label = f"{place.cell}:{place.line}"
        return ListedLine(label, Markup(self._markup[path][number - 1]))


def _highlighted(text: str) -> Sequence[str]:
    return highlighted("\n".join(shortened(line, _LONGEST_LINE) for line in text.split("\n")))


def _without_long_gaps(numbers: Sequence[int], marks: dict[int, MatchMark]) -> list[int]:
    """Of a long run of unmarked lines, such as a docstring, only the ends are kept."""
    kept: list[int] = []
    for is_marked, group in itertools.groupby(numbers, key=marks.__contains__):
        run = list(group)
        kept += run if is_marked or len(run) <= _LONGEST_UNMARKED else [*run[:2], run[-1]]
    return kept
