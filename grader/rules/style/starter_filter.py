"""Tells a student's own code, and their own faults of style, from what the starter gave them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.rules.style.ruff import Lint
from grader.source.bare_code import bare_code
from grader.source.model import Outline

# These are about a name or a definition, however its line is written and however often.
_ABOUT_A_NAME = ("N8", "D1", "ANN", "E74", "PLR09", "C901")
# A student has to go on with the indentation that a function came with.
_ABOUT_INDENTATION = ("E101", "E111", "E114", "E117", "W191")
_ABOUT_THE_END = ("W292", "W391")
_NO_WORK_STARTS = ("import", "from", "def", "async", "class", "@", "pass")
_NO_WORK_ENDS = ("...", "None", "NotImplemented")


@dataclass(frozen=True)
class CheckedFile:
    """The part of a file that Python can read, with every line where it was."""

    text: str
    outline: Outline

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def definition_at(self, line: int) -> str:
        """The innermost one."""
        return self._definitions.get(line, "")

    @cached_property
    def _definitions(self) -> dict[int, str]:
        names: dict[int, str] = {}
        for found in sorted(self.outline.definitions, key=lambda found: found.line):
            name = f"{found.owner}.{found.name}"
            names |= dict.fromkeys(range(found.line, found.end_line + 1), name)
        return names


def checked_file(text: str, outline: Outline, parses: Callable[[str], bool]) -> CheckedFile:
    """ruff passes over most of a file with a syntax error, which must not hide its faults."""
    if not outline.faults:
        return CheckedFile(text, outline)
    lines = text.split("\n")
    broken = {fault.line for fault in outline.faults}
    sound: set[int] = set()
    for found in outline.definitions:
        span = range(found.line, found.end_line + 1)
        if found.broken:
            broken.update(span)
        elif not found.owner:
            sound.update(span)

    def keeping(numbers: set[int]) -> str:
        kept = [line if at in numbers else "#" * bool(line) for at, line in enumerate(lines, 1)]
        return "\n".join(kept)

    mended = keeping(set(range(1, len(lines) + 1)) - broken)
    return CheckedFile(mended if parses(mended) else keeping(sound - broken), outline)


def has_own_code(file: CheckedFile, starter: CheckedFile | None) -> bool:
    """Comments, docstrings, imports and empty functions are not yet work."""
    given = Counter(_statements(starter.text) if starter else ())
    return bool(Counter(_statements(file.text)) - given)


def own_faults(
    file: CheckedFile, found: Sequence[Lint], starter: CheckedFile, given: Sequence[Lint]
) -> list[Lint]:
    """Each fault of the starter excuses the same one, wherever its line has moved to."""
    lasting = {_lasting_key(starter, lint) for lint in given} - {None}
    left = [lint for lint in found if _lasting_key(file, lint) not in lasting]
    spare = list(given)
    for key in (_same_line, _same_beginning, _same_heading):
        excuses: dict[Hashable, list[Lint]] = {}
        for lint in spare:
            excuses.setdefault(key(starter, lint), []).append(lint)
        unexcused = []
        for lint in left:
            own_key = key(file, lint)
            if own_key is not None and excuses.get(own_key):
                excuses[own_key].pop()
            else:
                unexcused.append(lint)
        left, spare = unexcused, [lint for lints in excuses.values() for lint in lints]
    return left


def once_each(file: CheckedFile, found: Sequence[Lint]) -> list[Lint]:
    """A bad name counts once in its function, and any other fault once on its line."""
    first: dict[Hashable, Lint] = {}
    for lint in found:
        is_name = lint.code.startswith(_ABOUT_A_NAME)
        first.setdefault(_lasting_key(file, lint) if is_name else (lint.code, lint.line), lint)
    return list(first.values())


def _lasting_key(file: CheckedFile, lint: Lint) -> Hashable:
    """For a fault that goes on wherever the student builds on it."""
    if lint.code.startswith(_ABOUT_A_NAME):
        name = lint.marked.partition(":")[0].partition("=")[0].strip()
        return lint.code, file.definition_at(lint.line), name
    if lint.code in _ABOUT_INDENTATION:
        return lint.code, file.outline.function_at(lint.line)
    return lint.code if lint.code in _ABOUT_THE_END else None


def _same_line(file: CheckedFile, lint: Lint) -> Hashable:
    return lint.code, file.lines[lint.line - 1].strip()


def _same_beginning(file: CheckedFile, lint: Lint) -> Hashable:
    """As when `total=0` has become `total=sum(items)`."""
    before = file.lines[lint.line - 1][: lint.column + 1].strip()
    return lint.code, file.definition_at(lint.line), before


def _same_heading(file: CheckedFile, lint: Lint) -> Hashable:
    """As when type hints were added to a `def`."""
    is_heading = file.lines[lint.line - 1].lstrip().startswith(("def ", "class ", "async def "))
    return (lint.code, file.definition_at(lint.line)) if is_heading else None


def _statements(text: str) -> Iterator[tuple[str, ...]]:
    """Those that do something."""
    words: list[str] = []
    for piece in (*bare_code(text), "\n"):
        if piece[0] != "\n":
            words.append(piece)
            continue
        if words and _does_something(words):
            yield tuple(words)
        words = []


def _does_something(words: list[str]) -> bool:
    if words[0] in ("def", "async") and words[-1] not in (":", "pass", "."):
        return True  # its body is on the same line
    is_filler = "".join(words).endswith(_NO_WORK_ENDS) or "NotImplementedError" in words
    return not (words[0] in _NO_WORK_STARTS or words == ["return"] or is_filler)
