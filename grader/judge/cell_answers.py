"""Finds the written answer that follows a question in a notebook, or in its export."""

from grader.source.cells import EXPORTED_HEADING, CellSpan, spans, uncommented


def answer_after(question: str, text: str, starter: str) -> tuple[int, str]:
    """Its first line's number, and its text, less what the starter already said.

    Cells get added, split and merged, so the answer is known by what stands around it: it is the
    prose between the question and the next of the starter's cells.
    """
    given = _from_question(question, spans(starter))
    if not given:
        return _next_prose(_from_question(question, spans(text)))
    answer_cell = next((at for at, cell in enumerate(given) if at and cell.kind == "markdown"), 0)
    known = {
        _plain(uncommented(line) if cell.kind == "code" else line)
        for cell in given[: answer_cell + 1]
        for line in cell.lines
    }
    endings = {_plain(line) for cell in given[answer_cell + 1 :] for line in _opening(cell)} - known

    prose = _prose(text)
    start = next((at for at, (_, line) in enumerate(prose) if _asks(question, line)), len(prose))
    answer = []
    for number, line in prose[start:]:
        if _plain(line) in endings:
            break
        if _plain(line) not in known - {""}:
            answer.append((number, line))
    first = next((number for number, line in answer if line.strip()), 0)
    return first, "\n".join(line for _, line in answer).strip()


def _from_question(question: str, cells: tuple[CellSpan, ...]) -> tuple[CellSpan, ...]:
    for index, cell in enumerate(cells):
        if cell.kind == "markdown" and any(_asks(question, line) for line in cell.lines):
            return cells[index:]
    return ()


def _next_prose(cells: tuple[CellSpan, ...]) -> tuple[int, str]:
    for cell in cells[1:]:
        if cell.kind == "markdown":
            return cell.heading + 1, "\n".join(cell.lines).strip()
    return 0, ""


def _prose(text: str) -> list[tuple[int, str]]:
    """The lines that are not code. Comments count, since an answer may be typed in a code cell."""
    return [
        (number, uncommented(line))
        for number, line in enumerate(text.split("\n"), 1)
        if line.startswith("#") and not EXPORTED_HEADING.fullmatch(line)
    ]


def _opening(cell: CellSpan) -> list[str]:
    lines = [line for line in cell.lines if line.strip()]
    if cell.kind == "code":
        return [uncommented(line) for line in lines if line.startswith("#")]
    return lines[:2]


def _asks(question: str, line: str) -> bool:
    return _plain(question) in _plain(line)


def _plain(line: str) -> str:
    return " ".join(line.split())
