"""Remarks on a file as a whole: its header, its syntax errors, and what was skipped in loading."""

import re

from grader.feedback.python2_errors import python2_advice
from grader.findings import Note
from grader.plan.display import clipped
from grader.runner.program import Program, SkippedStatement
from grader.source.cells import PASSED_OVER, has_cells
from grader.source.model import Outline
from grader.spec.model import Header

_MOST_SKIPPED = 10
_HEADER_CHARACTERS = 5000
_SKIPPED = "This statement was skipped while loading"
_FAILED = "This statement did not finish when the notebook was run from the top"

_HALTS = {
    "steps": "it ran for too long",
    "time": "it ran for too long",
    "recursion": "its calls were nested too deeply",
    "sleep": "it waited for too long",
    "stalled": "it waited for too long",
    "input": "it waits for someone to type",
}
_ERRORS = {
    "EOFError": "it waits for someone to type",
    "SystemExit": "it ends the program",
    "AssertionError": "its assert failed",
}


def header_notes(header: Header | None, path: str, outline: Outline) -> list[Note]:
    if header is None:
        return []
    text = outline.header[:_HEADER_CHARACTERS]
    blank = [field for field, pattern in header.fields.items() if not _is_filled(pattern, text)]
    if not blank:
        return []
    return [Note("header", f"Fill in the header of `{path}`: {', '.join(blank)}.", path, 1)]


def syntax_notes(path: str, outline: Outline, *, salvaged: bool = True) -> list[Note]:
    if outline.faults and not salvaged:
        first = min(outline.faults, key=lambda fault: fault.line)
        return [Note("syntax", fatal_syntax(path, first.line, first.sentence), path, first.line)]
    return [
        Note("syntax", f"Syntax error: {fault.sentence} {_loss(fault.names)}", path, fault.line)
        for fault in outline.faults[:_MOST_SKIPPED]
    ]


def fatal_syntax(path: str, line: int, sentence: str) -> str:
    return f"`{path}` has a syntax error at line {line}: {sentence}"


def skipped_notes(program: Program) -> list[Note]:
    notes = []
    for (path, line), skipped in sorted(program.skipped.items())[:_MOST_SKIPPED]:
        opening = _FAILED if has_cells(program.texts.get(path, "")) else _SKIPPED
        notes.append(Note("skipped", f"{opening}: {why_skipped(skipped)}", path, line))
    return notes


def magic_notes(path: str, text: str) -> list[Note]:
    """One note for all of a notebook's lines that only IPython reads."""
    lines = text.split("\n") if PASSED_OVER in text else []
    found = [at for at, line in enumerate(lines, 1) if PASSED_OVER in line]
    if not found:
        return []
    first = clipped(lines[found[0] - 1].partition(PASSED_OVER)[2])
    others = f", and {len(found) - 1} more" if len(found) > 1 else ""
    message = f"Magics and shell lines are not run in grading. Passed over: `{first}`{others}."
    return [Note("magic", message, path, found[0])]


def _is_filled(pattern: str, text: str) -> bool:
    matches = re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE)
    return any(value.strip() for match in matches for value in match.groups("") or [match[0]])


def _loss(names: tuple[str, ...]) -> str:
    lost = ", ".join(f"`{name}`" for name in names)
    return f"{lost} could not run." if names else "That statement was left out."


def why_skipped(skipped: SkippedStatement) -> str:
    """The end of a sentence, and any advice."""
    if skipped.halted or skipped.raised is None:
        return _HALTS.get(skipped.halted, "it brought Python down") + "."
    kind = skipped.raised.types[0]
    cause = _ERRORS.get(kind) or clipped(f"{kind}: {skipped.raised.message}")
    return f"{cause}. {python2_advice(skipped.raised)}".rstrip()
