"""The graded files as a report shows them, and places in them."""

from collections import defaultdict
from typing import NamedTuple

from grader.reports import wording
from grader.source.cells import spans

_MOST_MESSAGES = 3  # beside one line: tests that end there differ mostly in their inputs


class PlaceView(NamedTuple):
    file: str
    line: int
    text: str  # as in "shop.py, line 4, in total"
    brief: str  # the same without the function
    code: str = ""  # what stands on that line
    anchor: str = ""  # of the line in the page's listing; empty if it is not there


class Remark(NamedTuple):
    """A line that something links to, and what to say beside it."""

    line: int
    anchor: str
    messages: tuple[str, ...]
    costly: bool


class FileView(NamedTuple):
    path: str
    source: str
    about: str  # as in "40 lines, 2 to look at"
    remarks: tuple[Remark, ...]  # by line
    is_open: bool


class Listings:
    """Makes every place of one report, and then lists the files with those places marked."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = sources
        self._lines = {path: wording.source_lines(text) for path, text in sources.items()}
        self._numbers = {path: number for number, path in enumerate(sources, 1)}
        self._messages: dict[str, dict[int, list[str]]] = defaultdict(dict)
        self._costly: set[tuple[str, int]] = set()

    def source(self, file: str) -> str:
        return self._sources.get(file, "")

    def place(self, file: str, line: int, function: str = "") -> PlaceView:
        source = self._sources.get(file, "")
        text = wording.place(file, line, function, source)
        brief = wording.place(file, line, source=source)
        if not self._has_line(file, line):
            return PlaceView(file, line, text, brief)
        self._messages[file].setdefault(line, [])
        code = wording.shortened(self._lines[file][line - 1].strip(), 200)
        return PlaceView(file, line, text, brief, code, self._anchor(file, line))

    def remark(self, file: str, line: int, message: str, *, costly: bool) -> None:
        """Put a message beside a line."""
        if not self._has_line(file, line):
            return
        messages = self._messages[file].setdefault(line, [])
        if message not in messages and len(messages) < _MOST_MESSAGES:
            messages.append(message)
        if costly:
            self._costly.add((file, line))

    def files(self) -> tuple[FileView, ...]:
        return tuple(map(self._file, self._sources))

    def _file(self, path: str) -> FileView:
        remarks = tuple(
            Remark(line, self._anchor(path, line), tuple(messages), (path, line) in self._costly)
            for line, messages in sorted(self._messages[path].items())
        )
        about = wording.counted(len(self._lines[path]), "line")
        if cells := spans(self._sources[path]):
            about = wording.counted(len(cells), "cell")
        remarked = sum(bool(remark.messages) for remark in remarks)
        if remarked:
            about += f", {remarked} to look at"
        is_open = remarked > 0 or len(self._sources) == 1
        return FileView(path, self._sources[path], about, remarks, is_open)

    def _has_line(self, file: str, line: int) -> bool:
        return 0 < line <= len(self._lines.get(file, ()))

    def _anchor(self, file: str, line: int) -> str:
        return f"file{self._numbers[file]}-line{line}"
