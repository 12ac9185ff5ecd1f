"""The student's files, with findings beside their lines, and links to those lines."""

from collections import defaultdict
from collections.abc import Iterator

from grader.reports import wording
from grader.reports.fixes import free_violations, violations
from grader.reports.highlight import highlighted
from grader.reports.markup import Html, join, preformatted, prose, tag
from grader.scoring.model import Grade

# For each line that something links to: what to say beside it, and whether that costs points.
_Remarks = dict[int, dict[str, bool]]


def listings(grade: Grade) -> Html:
    sources = grade.judged.findings.sources
    remarks: dict[str, _Remarks] = defaultdict(lambda: defaultdict(dict))
    for file, line, message, costly in _remarks(grade):
        beside = remarks[file][line]
        if message:
            beside[message] = costly or beside.get(message, False)
    return join(_listing(sources, file, remarks[file]) for file in sources)


def link(sources: dict[str, str], file: str, line: int, function: str = "") -> Html:
    text = wording.place(file, line, function)
    if not _has_line(sources, file, line):
        return join(text)
    return tag("a", text, href=f"#{_anchor(sources, file, line)}")


def quoted_line(sources: dict[str, str], file: str, line: int) -> Html:
    code = wording.source_line(sources, file, line)
    return preformatted(code) if code else Html()


def _has_line(sources: dict[str, str], file: str, line: int) -> bool:
    return file in sources and 0 < line <= len(highlighted(sources[file]))


def _anchor(sources: dict[str, str], file: str, line: int) -> str:
    return f"file{list(sources).index(file) + 1}-line{line}"


def _remarks(grade: Grade) -> Iterator[tuple[str, int, str, bool]]:
    for graded in grade.parts:
        free = free_violations(graded)
        for violation in violations(graded):
            yield violation.file, violation.line, violation.message, violation not in free
        for test in graded.findings.tests:
            if test.failure and test.failure.traceback:
                *callers, last = test.failure.traceback
                yield from ((frame.file, frame.line, "", False) for frame in callers)
                yield last.file, last.line, test.failure.message, test.failure.kind != "not started"
    for note in grade.judged.findings.notes:
        yield note.file, note.line, note.message, note.kind == "syntax"


def _listing(sources: dict[str, str], file: str, remarks: _Remarks) -> Html:
    code = highlighted(sources[file])
    lines = [f"<li>{line}</li>" for line in code]
    remarked = 0
    for number, beside in remarks.items():
        if not _has_line(sources, file, number):
            continue
        remarked += bool(beside)
        lines[number - 1] = tag(
            "li.bad" if any(beside.values()) else "li.noted" if beside else "li",
            code[number - 1],
            # Tests that end on one line differ mostly in their inputs: a few are enough.
            (tag("p", prose(message)) for message in list(beside)[:3]),
            id=_anchor(sources, file, number),
        )
    about = wording.counted(len(lines), "line") + (f", {remarked} to look at" if remarked else "")
    return tag(
        "details.card.file",
        tag("summary", tag("code", file), " ", tag("span.quiet", about)),
        tag("ol.source", Html("".join(lines))),
        open="" if remarked or len(sources) == 1 else None,
    )
