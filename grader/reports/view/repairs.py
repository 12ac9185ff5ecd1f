"""The view of a repair, for one student's report and for the class page."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from grader.repairs import Hunk, Repair
from grader.reports import wording
from grader.reports.view.files import Listings, PlaceView
from grader.source.cells import has_cells, is_notebook, line_name, spans

_MOST_PLACES = 6
_LONGEST_LINE = 300


class DiffLine(NamedTuple):
    sign: Literal["-", "+"]
    number: int  # 0 for a line that is added. In a notebook, it counts within the cell
    code: str
    cell: int = 0  # 0 outside a notebook


class RepairView(NamedTuple):
    message: str
    places: tuple[PlaceView, ...]
    diff: tuple[DiffLine, ...]  # empty when the reader is to find the change themselves
    remarks: tuple[str, ...]  # for staff


def repair_view(repair: Repair, listings: Listings) -> RepairView:
    lines = _lines(repair.hunks)[:_MOST_PLACES]
    places = tuple(listings.place(repair.file, line) for line in lines)
    for hunk in repair.hunks[:_MOST_PLACES]:
        where = "here" if hunk.removed else "after this line"
        remark = f"`{repair.part}` needs a change {where}."
        listings.remark(repair.file, hunk.line, remark, costly=True)
    message = _message(repair, listings.source(repair.file))
    return RepairView(message, places, diff_of(repair), _remarks(repair))


def diff_of(repair: Repair) -> tuple[DiffLine, ...]:
    """Without the indentation that all its lines share."""
    lines = []
    for hunk in repair.hunks:
        first = hunk.line_in_cell if hunk.cell or is_notebook(repair.file) else hunk.line
        for number, code in enumerate(hunk.removed, first):
            lines.append(DiffLine("-", number if first else 0, code, hunk.cell))
        lines += [DiffLine("+", 0, code, hunk.cell) for code in hunk.added]
    codes = [line.code.expandtabs(4) for line in lines]
    margins = [len(code) - len(code.lstrip()) for code in codes if code.strip()]
    if not margins:
        return ()
    return tuple(
        line._replace(code=wording.shortened(code[min(margins) :], _LONGEST_LINE))
        for line, code in zip(lines, codes, strict=True)
    )


def _lines(hunks: Sequence[Hunk]) -> list[int]:
    lines: set[int] = set()
    for hunk in hunks:
        lines.update(range(hunk.line, hunk.line + max(len(hunk.removed), 1)))
    return sorted(lines - {0})


def _message(repair: Repair, source: str) -> str:
    first = _listed([f"`{part}`" for part in repair.after])
    once = f"once {first} {'is' if len(repair.after) == 1 else 'are'} mended"
    if not repair.hunks:
        return f"This part needs no change of its own: it passes {once}."
    sentence = f"{_change(repair.hunks, source)} makes every test of this part pass"
    return f"{sentence}, {once}." if repair.after else f"{sentence}."


def _change(hunks: Sequence[Hunk], source: str) -> str:
    lines = _lines(hunks)
    if not lines:
        return "New code at the top of the file"
    names = [line_name(source, line) for line in lines]
    if len(lines) == 1 and len(hunks) == 1 and not hunks[0].removed:
        for cell in spans(source):
            if cell.heading == lines[0]:
                return f"New code at the top of cell {cell.number}"
        return f"New code after {names[0]} alone"
    if len(lines) == 1:
        return f"A change to {names[0]} alone"
    if len(lines) > _MOST_PLACES or has_cells(source):
        return f"A change between {names[0]} and {names[-1]}"
    preposition = "to" if all(hunk.removed for hunk in hunks) else "at"
    return f"A change {preposition} lines {_listed([str(line) for line in lines])}"


def _remarks(repair: Repair) -> tuple[str, ...]:
    remarks = []
    if repair.tokens:
        remarks.append(f"It changes {wording.counted(repair.tokens, 'token')}.")
    if repair.fresh_cases:
        remarks.append(f"It also passed {wording.counted(repair.fresh_cases, 'fresh case')}.")
    if repair.secret:
        remarks.append("Only a secret test shows the need for it, so the student is told nothing.")
    elif repair.by_classmate:
        remarks.append("It draws on a classmate's code, so the student never sees the diff.")
    return tuple(remarks)


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
