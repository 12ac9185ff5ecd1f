"""What GitHub Actions shows of a run: annotations on lines, and a step summary."""

import contextlib
import html
import itertools
import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from grader.ci.checkout_paths import in_workspace
from grader.ci.notebook_lines import line_in_file
from grader.ci.outcomes import Outcome
from grader.reports.plain import one_line
from grader.reports.wording import counted, printable, shortened

# GitHub's own limits are 10 errors and 1 MiB of summary for a step, and 4,096 characters for a
# message. What goes over them is dropped.
MOST_ANNOTATIONS = 10
SUMMARY_BYTES = 1_000_000
_MESSAGE_LENGTH = 4000
_TITLE_LENGTH = 200


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextlib.contextmanager
def commands_paused(say: Callable[[str], object] = click.echo) -> Iterator[None]:
    """Print a student's text inside this, and GitHub cannot take it for a workflow command.

    Indenting is not enough: `##[command]` is obeyed anywhere in a line.
    """
    if not on_github():
        yield
        return
    token = secrets.token_hex(16)
    say(f"::stop-commands::{token}")
    try:
        yield
    finally:
        say(f"::{token}::")


def annotations(outcomes: Sequence[Outcome]) -> list[str]:
    """Each suite has one before any has a second, and one fault on one line is shown once."""
    distinct: dict[tuple[str, int, int, str], Outcome] = {}
    for outcome in outcomes:
        if outcome.state == "failed":
            fault = outcome.file, outcome.cell, outcome.line, outcome.message
            distinct.setdefault(fault, outcome)
    turns = {outcome.suite: itertools.count() for outcome in distinct.values()}
    in_turn = sorted(distinct.values(), key=lambda outcome: next(turns[outcome.suite]))
    return list(map(_annotation, in_turn[:MOST_ANNOTATIONS]))


def summary(title: str, outcomes: Sequence[Outcome], room: int = SUMMARY_BYTES) -> str:
    """At most `room` bytes. Written as HTML blocks, in which GitHub reads no Markdown."""
    states = Counter(outcome.state for outcome in outcomes)
    totals = ", ".join(f"{states[state]} {state}" for state in ("passed", "failed", "skipped"))
    suites = dict.fromkeys(outcome.suite for outcome in outcomes)
    rows = "".join(_row(suite, outcomes) for suite in suites)
    failures = [_failure(outcome) for outcome in outcomes if outcome.state == "failed"]
    blocks = [
        f"<h2>{_text(title)}</h2><p>{totals}</p>\n\n",
        f"<table><tr><th></th><th>Passed</th><th>Failed</th><th>Skipped</th></tr>{rows}</table>\n\n",
        *failures,
    ]
    if sum(len(block.encode()) for block in blocks) <= room:
        return "".join(blocks)
    room -= len(_left_out(len(failures)))
    sizes = itertools.accumulate(len(block.encode()) for block in blocks)
    kept = blocks[: sum(size <= room for size in sizes)]
    return "".join(kept) + _left_out(min(len(blocks) - len(kept), len(failures))) if kept else ""


def _annotation(outcome: Outcome) -> str:
    file = in_workspace(outcome.file)
    line = outcome.line
    title = shortened(one_line(f"{outcome.suite}: {outcome.name}"), _TITLE_LENGTH)
    if outcome.cell:
        line = line_in_file(Path(outcome.file), outcome.cell, outcome.line)
        in_cell = f"cell {outcome.cell}, line {outcome.line}"
        title = title if in_cell in title else f"{title} ({in_cell})"
    properties = {"file": file, "line": str(line) if file and line else "", "title": title}
    listed = ",".join(f"{key}={_property(value)}" for key, value in properties.items() if value)
    message = shortened(printable(outcome.detail or outcome.message), _MESSAGE_LENGTH)
    return f"::error {listed}::{_data(message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _row(suite: str, outcomes: Sequence[Outcome]) -> str:
    states = Counter(outcome.state for outcome in outcomes if outcome.suite == suite)
    cells = "".join(f"<td>{states[state] or ''}</td>" for state in ("passed", "failed", "skipped"))
    return f"<tr><td><code>{_text(suite)}</code></td>{cells}</tr>"


def _failure(outcome: Outcome) -> str:
    name = _text(f"{outcome.suite}: {outcome.name}")
    detail = _text(shortened(outcome.detail or outcome.message, _MESSAGE_LENGTH))
    return f"<details><summary><code>{name}</code></summary><pre>{detail}</pre></details>\n\n"


def _left_out(failures: int) -> str:
    return f"<p>There is no room here for {counted(failures, 'more failure')}.</p>\n\n"


def _text(text: str) -> str:
    # A blank line would end the HTML block, so line ends are written as entities.
    return html.escape(printable(text)).replace("\n", "&#10;")
