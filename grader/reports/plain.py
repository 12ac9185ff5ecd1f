"""A failure or a violation as plain text, for the terminal, pytest and the course platforms.

These functions show what they are given: for a student, take it from `student_view`. What they
return holds no control codes.
"""

import math
import unicodedata
from collections.abc import Iterator

from grader.findings import Failure, Grid, TestFindings, Violation
from grader.reports import wording
from grader.reports.difference import Span, Symbols, difference
from grader.reports.wording import printable

SYMBOLS = Symbols(space="\N{MIDDLE DOT}", tab="\\t", newline="\\n")
_LABEL = 10
_WIDTH = 66  # of a value, so that the marks below it stay in place in an 80-column window
_MOST_LINES = 12


def verdict_text(test: TestFindings, sources: dict[str, str] | None = None) -> str:
    """All there is to say about one test. `sources` lets a traceback quote its lines."""
    if test.failure:
        lines = [failure_text(test.failure, sources)]
    else:
        secret = " It is secret, so its input is not shown." if test.show == "secret" else ""
        verdict = "was not run" if test.verdict == "not run" else test.verdict
        lines = [f"This test {verdict}.{secret}"]
    if test.hint and test.verdict == "failed":
        lines += ["", *_labelled("Hint", test.hint, gutter="")]
    if test.followed_through:
        lines += ["", wording.followed_through(test)]
    return "\n".join(lines)


def failure_text(failure: Failure, sources: dict[str, str] | None = None) -> str:
    evidence = [
        *_labelled("Call", wording.shortened(failure.call, 1000)),
        *(line for grid in failure.grids for line in _grid(grid)),
        *_labelled("Typed", _head(failure.typed)),
        *_comparison(failure),
        *_labelled("Printed", _head(failure.printed)),
        *_labelled("Where", "\n".join(_traceback(failure, sources or {}))),
    ]
    paragraphs = (one_line(failure.message), "\n".join(evidence), one_line(failure.advice))
    return "\n\n".join(filter(None, paragraphs))


def violation_text(violation: Violation, sources: dict[str, str] | None = None) -> str:
    where = wording.place(violation.file, violation.line, violation.function)
    code = wording.source_line(sources or {}, violation.file, violation.line)
    paragraphs = (
        one_line(f"{violation.message} {wording.cost(violation)}".rstrip()),
        "\n".join(_labelled("Where", f"{where}\n    {code}".rstrip())),
    )
    return "\n\n".join(filter(None, paragraphs))


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def is_evidence(line: str) -> bool:
    """Whether a line of these texts must stay as it is. The rest is prose, free to wrap."""
    return line[_LABEL : _LABEL + 1] == "|"


def block_side(grid: Grid) -> int:
    """The side of a block, for a square grid that divides into square blocks; otherwise 0."""
    side = len(grid.rows)
    root = math.isqrt(side)
    square = all(len(row) == side for row in grid.rows)
    return root if square and root > 1 and root * root == side else 0


def _labelled(label: str, text: str, gutter: str = "| ") -> list[str]:
    # The gutter shows where a student's text begins. It does not make the text safe in a CI log.
    lines = printable(text).rstrip("\n").split("\n") if text else []
    return [
        f"{'' if index else label:<{_LABEL - 1}} {gutter}{line}".rstrip()
        for index, line in enumerate(lines)
    ]


def _head(text: str) -> str:
    lines = [wording.shortened(line, 200) for line in text.rstrip("\n").split("\n")]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [
            f"[... {wording.counted(len(lines) - _MOST_LINES, 'more line')} ...]"
        ]
    return "\n".join(lines)


def _traceback(failure: Failure, sources: dict[str, str]) -> Iterator[str]:
    for frame in dict.fromkeys(failure.traceback):
        yield wording.place(frame.file, frame.line, frame.function)
        if code := wording.source_line(sources, frame.file, frame.line):
            yield f"    {code}"


def _grid(grid: Grid) -> list[str]:
    width = max((len(one_line(cell)) for row in grid.rows for cell in row), default=0)
    block = block_side(grid)
    lines: list[str] = []
    for r, row in enumerate(grid.rows):
        if block and r and r % block == 0:
            lines.append("+".join(["-" * (width + 2) * block] * block))
        lines.append("")
        for c, cell in enumerate(row):
            shown = one_line(cell).rjust(width)
            lines[-1] += "|" if block and c and c % block == 0 else ""
            lines[-1] += f"[{shown}]" if (r, c) in grid.marked else f" {shown} "
    if grid.marked:
        lines.append("Look at the cells in [brackets].")
    label = one_line(grid.label)
    if len(label) < _LABEL:
        return _labelled(label, "\n".join(lines))
    return _labelled("", "\n".join([f"{label}:", *lines]))


def _comparison(failure: Failure) -> list[str]:
    expected, actual = difference(failure.expected, failure.actual, SYMBOLS)
    legend = SYMBOLS.legend(expected, actual) if failure.about == "output" else ""
    if all(span.kind == "changed" for span in expected + actual):  # carets would add nothing
        expected, actual = (
            [Span("same", span.text) for span in side] for side in (expected, actual)
        )
    lines = []
    if failure.expected is not None:
        lines += _labelled("Expected", _underlined(expected))
    if failure.actual is not None:
        lines += _labelled("Yours", _underlined(actual))
    if legend:
        lines += _labelled("", f"({legend})", gutter="")
    return lines


def _underlined(spans: list[Span]) -> str:
    """The text, with a line of carets below each line that has a change."""
    if not any(span.text for span in spans):
        return "(nothing)"
    lines, marks = [""], [""]
    for span in spans:
        for character in span.text.replace("\t", "    "):
            if character == "\n" or len(marks[-1]) >= _WIDTH:
                lines.append("")
                marks.append("")
            if character != "\n":
                lines[-1] += character
                marks[-1] += ("^" if span.kind == "changed" else " ") * _columns(character)
    return "\n".join(
        f"{line}\n{mark}" if "^" in mark else line for line, mark in zip(lines, marks, strict=True)
    )


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
