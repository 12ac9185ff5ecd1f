"""A test or a violation as plain text, for the terminal, pytest and the course platforms.

What these functions return holds no control codes.
"""

import textwrap
import unicodedata

from grader.reports import wording
from grader.reports.difference import Span, Symbols, difference
from grader.reports.view.evidence import (
    ComparisonEvidence,
    Evidence,
    GridEvidence,
    PlacesEvidence,
    ScreenEvidence,
    TextEvidence,
)
from grader.reports.view.files import PlaceView
from grader.reports.view.growth import GrowthEvidence
from grader.reports.view.model import TestView, ViolationView
from grader.reports.view.plots import PlotsEvidence
from grader.reports.view.style import StyleEvidence
from grader.reports.wording import printable

SYMBOLS = Symbols(space="\N{MIDDLE DOT}", tab="\\t", newline="\\n")
_LABEL = 10
_WIDTH = 66  # of a value, so that the marks below it stay in place in an 80-column window
_MOST_LINES = 12
_SKIPPED = "This test was not run. An earlier one failed, and the part needs all to pass."


def verdict_text(test: TestView) -> str:
    """All there is to say about one test."""
    if failure := test.failure:
        paragraphs = [explained(failure.message, failure.evidence), one_line(failure.advice)]
    elif test.skipped:
        paragraphs = [_SKIPPED]
    else:
        secret = " It is secret, so its input is not shown." if test.show == "secret" else ""
        verdict = "was not run" if test.verdict == "not run" else test.verdict
        paragraphs = [f"This test {verdict}.{secret}"]
    paragraphs += ["\n".join(_labelled("Hint", test.hint, gutter="")), test.kept]
    return "\n\n".join(filter(None, paragraphs))


def violation_text(violation: ViolationView) -> str:
    return explained(f"{violation.message} {violation.cost}", violation.evidence)


def explained(message: str, evidence: tuple[Evidence, ...]) -> str:
    lines = [line for piece in evidence for line in evidence_lines(piece)]
    return "\n\n".join(filter(None, (one_line(message), "\n".join(lines))))


def evidence_lines(piece: Evidence) -> list[str]:
    match piece:
        case TextEvidence():
            text = wording.shortened(piece.text, 1000) if piece.is_code else _head(piece.text)
            return _under_any_label(piece.label, text)
        case GridEvidence():
            return _grid(piece)
        case ComparisonEvidence():
            return _comparison(piece)
        case GrowthEvidence():
            rows = [f"n = {size}: {done} ({allowed} allowed)" for size, done, allowed in piece.rows]
            return _labelled("Steps", "\n".join(rows))
        case ScreenEvidence():
            return _labelled("The run", _screen(piece))
        case PlotsEvidence():
            expected = _labelled("Expected", piece.expected.words) if piece.expected else []
            return [*expected, *_labelled("Drawn", piece.actual.words)]
        case StyleEvidence():
            return _labelled("To tidy", "\n".join(_style_lines(piece)))
        case PlacesEvidence():
            return _labelled("Where", "\n".join(map(_quoted, piece.places)))


def located(message: str, place: PlaceView | None) -> str:
    return f"{message} ({place.brief})" if place else message


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def is_evidence(line: str) -> bool:
    """Whether a line of these texts must stay as it is. The rest is prose, free to wrap."""
    return line[_LABEL : _LABEL + 1] == "|"


def _labelled(label: str, text: str, gutter: str = "| ") -> list[str]:
    # The gutter shows where a student's text begins. It does not make the text safe in a CI log.
    lines = printable(text).rstrip("\n").split("\n") if text else []
    return [
        f"{'' if index else label:<{_LABEL - 1}} {gutter}{line}".rstrip()
        for index, line in enumerate(lines)
    ]


def _style_lines(piece: StyleEvidence) -> list[str]:
    lines = []
    for place, messages in piece.lines:
        lines.append(place.brief)
        for message in messages:
            lines += textwrap.wrap(message, _WIDTH, initial_indent="  ", subsequent_indent="    ")
    if piece.further_lines:
        lines.append(f"and {wording.counted(piece.further_lines, 'more line')}")
    return lines


def _head(text: str) -> str:
    lines = [wording.shortened(line, 200) for line in text.rstrip("\n").split("\n")]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [
            f"[... {wording.counted(len(lines) - _MOST_LINES, 'more line')} ...]"
        ]
    return "\n".join(lines)


def _quoted(place: PlaceView) -> str:
    return f"{place.text}\n    {place.code}" if place.code else place.text


def _grid(grid: GridEvidence) -> list[str]:
    width = max((len(one_line(cell)) for row in grid.rows for cell in row), default=0)
    rule = "".join(
        ("+" if column in grid.column_edges else "") + "-" * (width + 2)
        for column in range(grid.width)
    )
    lines = []
    for row, cells in enumerate(grid.rows):
        if row in grid.row_edges:
            lines.append(rule)
        line = ""
        for column, cell in enumerate(cells):
            shown = one_line(cell).rjust(width)
            line += "|" if column in grid.column_edges else ""
            line += f"[{shown}]" if (row, column) in grid.marked else f" {shown} "
        lines.append(line)
    if grid.marked:
        lines.append("Look at the cells in [brackets].")
    return _under_any_label(grid.label, "\n".join(lines))


def _under_any_label(label: str, text: str) -> list[str]:
    """One that is too long for the margin stands above the text."""
    label = one_line(label)
    if len(label) < _LABEL:
        return _labelled(label, text)
    return _labelled("", f"{label}:\n{text}")


def _screen(piece: ScreenEvidence) -> str:
    spans = [Span("same", f"$ {one_line(wording.shortened(piece.command, 1000))}\n")]
    for each in piece.screen:
        if each.kind == "marked":
            spans.append(Span("changed", printable(SYMBOLS.spelt(each.text)) or " "))
        else:
            spans.append(Span("same", printable(each.text)))
    return _underlined(spans)


def _comparison(piece: ComparisonEvidence) -> list[str]:
    expected, actual = difference(piece.expected, piece.actual, SYMBOLS)
    legend = SYMBOLS.legend(expected, actual) if piece.about == "output" else ""
    if all(span.kind == "changed" for span in expected + actual):  # carets would add nothing
        expected = [Span("same", span.text) for span in expected]
        actual = [Span("same", span.text) for span in actual]
    lines = _labelled("In", piece.file)
    if piece.expected is not None:
        lines += _labelled("Expected", _underlined(expected))
    if piece.actual is not None:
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
