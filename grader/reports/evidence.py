"""A failure or a violation as HTML."""

from collections.abc import Iterator, Sequence

from grader.findings import Failure, Frame, Grid, TestFindings, Violation
from grader.reports import wording
from grader.reports.difference import Span, Symbols, difference
from grader.reports.listing import link, quoted_line
from grader.reports.markup import Content, Html, definitions, join, preformatted, prose, tag
from grader.reports.plain import block_side

_SYMBOLS = Symbols(
    space="\N{MIDDLE DOT}",
    tab="\N{RIGHTWARDS ARROW TO BAR}",
    newline="\N{DOWNWARDS ARROW WITH CORNER LEFTWARDS}",
)
_LONGEST_TEXT = 4000


def explained_test(test: TestFindings, part: str, sources: dict[str, str]) -> Html:
    """All that is known of a test that has a failure."""
    failure = test.failure
    if failure is None:
        return Html()
    help_ = [("Try this", prose(failure.advice)), ("Hint", prose(test.hint))]
    return join(
        tag("p.message", prose(failure.message)),
        facts(failure, sources),
        definitions("dl.help", help_),
        wording.followed_through(test) and tag("p.kept", wording.followed_through(test)),
        _try_it(failure.snippet, wording.rerun_command(part) if test.show == "public" else ""),
    )


def explained_violation(violation: Violation, sources: dict[str, str]) -> Html:
    frame = Frame(violation.file, violation.line, violation.function)
    return join(
        tag("p.message", prose(violation.message)),
        definitions("dl.facts", [("Where", violation.file and _frames([frame], sources))]),
        wording.cost(violation) and tag("p.quiet", wording.cost(violation)),
    )


def facts(failure: Failure, sources: dict[str, str], whose: str = "Your") -> Html:
    """What went in, what should have come out and what did."""
    return definitions(
        "dl.facts",
        [
            ("Call", _text(failure.call)),
            *((tag("code", grid.label), _grid(grid)) for grid in failure.grids),
            ("Typed", _text(failure.typed)),
            *_comparison(failure, whose),
            ("Printed", _text(failure.printed)),
            ("Where", _frames(failure.traceback, sources)),
        ],
    )


def _text(text: str) -> Html:
    return preformatted(wording.shortened(text, _LONGEST_TEXT)) if text else Html()


def _comparison(failure: Failure, whose: str) -> Iterator[tuple[Content, Content]]:
    expected, actual = difference(failure.expected, failure.actual, _SYMBOLS)
    printed = failure.about == "output"
    if failure.expected is not None:
        yield "Expected output" if printed else "Expected", _marked(expected, "mark.wanted")
    if failure.actual is not None:
        legend = _SYMBOLS.legend(expected, actual)
        yours = [_marked(actual, "mark.given"), legend and tag("p.quiet", f"Here {legend}.")]
        yield f"{whose} {'output' if printed else 'result'}", yours


def _marked(spans: list[Span], mark: str) -> Html:
    if not any(span.text for span in spans):
        return preformatted(tag("span.cut", "(nothing)"))
    names = {"changed": mark, "cut": "span.cut"}
    return preformatted(
        span.text if span.kind == "same" else tag(names[span.kind], span.text) for span in spans
    )


def _grid(grid: Grid) -> Html:
    block, marked = block_side(grid), set(grid.marked)

    def cell(row: int, column: int, text: str) -> Html:
        edge = ".edge" if block and column and column % block == 0 else ""
        if (row, column) in marked:
            return tag(f"td.marked{edge}", tag("mark", text))
        return tag(f"td.zero{edge}" if text == "0" else f"td{edge}", text)

    width = max(map(len, grid.rows), default=0)
    head = tag("tr", tag("td"), (tag("th", str(column), scope="col") for column in range(width)))
    rows = (
        tag(
            "tr.edge" if block and row and row % block == 0 else "tr",
            tag("th", str(row), scope="row"),
            (cell(row, column, text) for column, text in enumerate(texts)),
        )
        for row, texts in enumerate(grid.rows)
    )
    table = tag("table.grid", tag("thead", head), tag("tbody", rows), aria_label=grid.label)
    cells = "; ".join(f"row {row}, column {column}" for row, column in grid.marked)
    caption = "Look at the marked cells." if len(marked) > 3 else cells and f"Look at {cells}."
    return join(tag("div.scroll", table), caption and tag("p.quiet", caption))


def _frames(frames: Sequence[Frame], sources: dict[str, str]) -> Html:
    items = [
        tag(
            "li",
            link(sources, frame.file, frame.line, frame.function),
            quoted_line(sources, frame.file, frame.line),
        )
        for frame in dict.fromkeys(frames)
    ]
    return tag("ol.frames", items) if items else Html()


def _try_it(snippet: str, command: str) -> Html:
    if not snippet and not command:
        return Html()
    return tag(
        "details.try",
        tag("summary", "See it for yourself"),
        snippet and tag("p", "Paste this at the end of your file, and run the file:"),
        snippet and preformatted(snippet),
        command and tag("p", "After a change, check this part again:"),
        command and preformatted(command),
    )
