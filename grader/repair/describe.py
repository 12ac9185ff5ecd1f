"""Describes a change: by the lines of the file as it was handed in, and by its pattern."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from grader.plan.model import digest_of
from grader.repair.drafts import Draft
from grader.repair.renaming import masked, variables_of
from grader.repairs import Hunk
from grader.source.cells import cell_and_line


class Renumbering:
    """Follows a file through its repairs, so that each can name the lines that the student has."""

    def __init__(self, text: str) -> None:
        self._original = text
        self._rows = text.split("\n")
        self._numbers = list(range(1, len(self._rows) + 1))  # of each row, or of the one above it

    def hunks(self, text: str) -> tuple[Hunk, ...]:
        """How `text` differs from the last one."""
        rows, numbers, hunks = text.split("\n"), [], []
        for step, a, b, c, d in SequenceMatcher(
            None, self._rows, rows, autojunk=False
        ).get_opcodes():
            if step == "equal":
                numbers += self._numbers[a:b]
                continue
            own = self._numbers[a:b] or self._numbers[max(a - 1, 0) : a] or [0]
            in_cell = cell_and_line(self._original, own[0]) or (0, 0)
            hunks.append(Hunk(own[0], tuple(self._rows[a:b]), tuple(rows[c:d]), *in_cell))
            numbers += [own[min(offset, len(own) - 1)] for offset in range(d - c)]
        self._rows, self._numbers = rows, numbers
        return tuple(hunks)


def pattern_of(changes: Iterable[tuple[Draft, Draft]]) -> str:
    """A digest of the tokens that go and come, with every variable taken for the same."""
    edits: list[object] = []
    for original, draft in changes:
        variables = {*variables_of(original, ()), *variables_of(draft, ())}
        variables -= {
            line.code.split()[1].partition("(")[0] for line in original if _defines(line.code)
        }
        before = dict(zip(original, masked(original, variables), strict=True))
        by_number = {line.number: line for line in original}
        for line, tokens in zip(draft, masked(draft, variables), strict=True):
            old = by_number.pop(line.number, None)
            if old != line:
                moved = line.depth - old.depth if old else 0
                edits.append((moved, _edits(before[old] if old else [], tokens)))
        edits += [_edits(before[line], []) for line in by_number.values()]
    return digest_of(edits)[:12]


def _defines(code: str) -> bool:
    return code.startswith(("def ", "class "))


def _edits(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    # Where one variable takes the place of another, only the line itself tells the change.
    return [(old[a:b], new[c:d]) for step, a, b, c, d in steps if step != "equal"] or [(old, new)]
