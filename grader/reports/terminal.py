"""What `check` and `grade` say in the terminal."""

import contextlib
import shutil
import statistics
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import click

from grader.intake.model import Person
from grader.reports import plain, wording
from grader.reports.fixes import Urgency
from grader.reports.plain import one_line
from grader.reports.rows import NEEDS, Row, by_need
from grader.reports.view.evidence import ComparisonEvidence, Evidence
from grader.reports.view.model import (
    FixView,
    NoteView,
    PartRow,
    PartView,
    ReportView,
    ScriptView,
    TestView,
    ViolationView,
)
from grader.reports.view.report import student_report
from grader.reports.view.totals import ROUNDING
from grader.reports.wording import counted, roster_id
from grader.scoring.model import Grade
from grader.scoring.points import display
from grader.spec.model import AssignmentSpec

_MOST_NAMED = 5


def show_check(grade: Grade, *, public_only: bool) -> None:
    """One student's result: the parts, then the first thing to fix, then the rest in brief."""
    report = student_report(grade, public_only=public_only)
    _say(one_line(report.title), bold=True)
    if report.status == "error":
        _paragraph(report.reason)
        return
    if not report.is_unreadable:
        _show_parts(report.parts)
    fixes = [fix for fix in report.fixes if fix.urgency != Urgency.PENALTY]
    if fixes:
        _show_first(fixes[0], report)
    _section("Then", in_brief(fixes[1:]))
    _section("Penalties", _penalties(report))
    _section("Notes", _notes(report, fixes))
    _say()
    if public_only:
        if report.passed and any(part.standing == "passed" for part in report.parts):
            _say("The public tests passed.", fg="green", bold=True)
        _paragraph(wording.MORE_TESTS, indent="")
    else:
        _say(_score(report), fg="green" if report.passed else None, bold=True)


@contextlib.contextmanager
def progress(total: int, label: str = "Grading") -> Iterator[Callable[[], None]]:
    """Gives a function to call as each hand-in is done. Only a terminal gets a bar."""
    # Click's bar starts no thread, which matters to a caller that forks its workers.
    with click.progressbar(
        length=total,
        label=label,
        show_pos=True,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as bar:
        yield lambda: bar.update(1)


def show_class(
    assignment: AssignmentSpec,
    rows: Sequence[Row],
    out: Path,
    previous: Sequence[Row],
    missing: Sequence[Person] = (),
) -> None:
    """The class in a few lines. `previous` holds the rows of the run before this one."""
    rows = sorted(rows, key=lambda row: row.id.casefold())
    _say(f"{one_line(assignment.title)}: {counted(len(rows), 'hand-in')}", bold=True)
    scores = [row.score for row in rows if row.status == "graded" and row.score is not None]
    if scores:
        median, mean = statistics.median(scores), statistics.mean(scores)
        _paragraph(
            f"{len(scores):,} graded. Out of {display(assignment.max_score)} points: "
            f"median {display(median)}, mean {display(mean)}, "
            f"lowest {display(min(scores))}, highest {display(max(scores))}"
        )
    if levels := sorted({row.confinement for row in rows} - {""}):
        _paragraph(f"Confinement: {', '.join(levels)}")
    needs = {NEEDS[need]: [row.id for row, _ in found] for need, found in by_need(rows).items()}
    needs["Nothing handed in"] = [roster_id(person) for person in missing]
    _section("Needs a person", [_named(title, ids) for title, ids in needs.items() if ids])
    _show_moves(rows, previous)
    _say()
    if any(row.waiting for row in rows):
        _say(f"Mark the written answers with: grader review {one_line(assignment.name)}")
    _say(f"Open {one_line(str(out / 'index.html'))}", bold=True)


def _show_parts(parts: Sequence[PartView]) -> None:
    _say()
    width = max((len(part.id) for part in parts), default=0)
    points = [_points(part.row) for part in parts]
    points_width = max(map(len, points), default=0)
    for part, earned in zip(parts, points, strict=True):
        sign, colour = "-", None
        if part.standing in ("failed", "not started") or part.design_faults:
            sign, colour = "FAIL", "red"
        elif part.standing == "passed":
            sign, colour = "ok", "green"
        _say(f"  {sign:<4}  ", fg=colour, end="")
        columns = (part.id.ljust(width), earned.rjust(points_width), part.row.outcome)
        _say(one_line("  ".join(filter(None, columns))))


def _points(row: PartRow) -> str:
    return f"{row.points} / {row.out_of:<2}" if row.points else ""


def _score(report: ReportView) -> str:
    score = f"Score: {display(report.score or Fraction(0))} / {display(report.max_score)}"
    for line in report.adjustments:
        if line.label == ROUNDING:
            score += f" ({_signed(line.points)} from rounding the parts)"
    if report.waiting:
        score += f", with {counted(report.waiting, 'point')} waiting for a marker"
    return score


def _signed(points: Fraction) -> str:
    return f"{'+' if points > 0 else '-'}{display(abs(points))}"


def _show_first(fix: FixView, report: ReportView) -> None:
    title = "Not accepted" if fix.urgency == Urgency.REJECTED else "Fix this first: "
    _say()
    _say(one_line(title + ", ".join(fix.subjects)), bold=True)
    _say()
    if fix.knock_on:
        _paragraph(fix.knock_on)
        _say()
    for line in _account(fix).split("\n"):
        if plain.is_evidence(line):
            _say(f"  {line}", fg="red" if set(line) == set(" |^") else None)
        else:
            _paragraph(line)
    if fix.test and fix.test.failure and fix.test.failure.script:
        _show_script(fix.test.failure.script)
    if fix.test and fix.test.rerun and len(report.parts) > 1:
        _say(f"\n  To check only this part: {one_line(fix.test.rerun)}")


def _account(fix: FixView) -> str:
    if fix.test:
        text = plain.verdict_text(_encodable_test(fix.test))
        return f"{text}\n\n{fix.violation.cost}" if fix.violation else text
    if fix.violation:
        return plain.violation_text(fix.violation)
    return plain.explained(fix.message, fix.evidence)


def _show_script(script: ScriptView) -> None:
    _say()
    _paragraph(f"See it for yourself. {script.instruction}")
    if script.warning:
        _paragraph(script.warning)
    _say()
    _say(wording.printable(script.code.rstrip("\n")), fg="cyan")


def _encodable_test(test: TestView) -> TestView:
    if not test.failure:
        return test
    evidence = tuple(map(_encodable, test.failure.evidence))
    return test._replace(failure=test.failure._replace(evidence=evidence))


def _encodable(piece: Evidence) -> Evidence:
    """Escape what the console lacks before the difference is marked, so that the marks line up."""
    if not isinstance(piece, ComparisonEvidence):
        return piece
    expected = None if piece.expected is None else _fitted(piece.expected)
    actual = None if piece.actual is None else _fitted(piece.actual)
    return replace(piece, expected=expected, actual=actual)


def in_brief(fixes: Sequence[FixView]) -> list[str]:
    """A line for each fix; parts that need the same thing share one."""
    subjects_of: dict[str, list[str]] = {}
    for fix in fixes:
        subjects_of.setdefault(fix.brief, []).extend(fix.subjects)
    lines = []
    for brief, subjects in subjects_of.items():
        names = ", ".join(subjects)
        lines.append(brief if wording.opens_with(brief, names) else f"{names}: {brief}")
    return lines


def _penalties(report: ReportView) -> list[str]:
    losses = [
        (f"{part.id}: {deduction.reason}", -deduction.points)
        for part in report.parts
        for deduction in part.deductions
    ]
    losses += [(line.reason, line.points) for line in report.adjustments if line.label != ROUNDING]
    if report.public_only:
        return [reason for reason, _ in losses]
    return [f"{reason} ({_signed(points)})" for reason, points in losses]


def _notes(report: ReportView, fixes: Sequence[FixView]) -> list[str]:
    notes: list[NoteView | ViolationView] = [*report.notes]
    for part in report.parts:
        notes += part.notes
    said = tuple(fix.message for fix in fixes)
    lines = [report.extension] if report.extension else []
    for note in notes:
        if not any(message.startswith(note.message) for message in said):
            lines.append(plain.located(note.message, note.place))
    return list(dict.fromkeys(lines))


def _named(title: str, ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return f"{title} ({len(ids):,}): {', '.join(ids[:_MOST_NAMED])}{more}"


def _show_moves(rows: Sequence[Row], previous: Sequence[Row]) -> None:
    before = {row.id: row for row in previous}
    regraded = [(before[row.id], row) for row in rows if row.id in before]
    moves = [_move(old, new) for old, new in regraded if old.score != new.score]
    if moves:
        _section(f"{counted(len(moves), 'score')} moved since the last run", moves)
    elif regraded:
        _say("\nNo score moved since the last run.")


def _move(old: Row, new: Row) -> str:
    if old.score is None or new.score is None:
        first, last = ("error" if row.score is None else display(row.score) for row in (old, new))
        return f"{new.id}: {first} -> {last}"
    change = _signed(new.score - old.score)
    parts = ", ".join(part for part, score in new.scores.items() if old.scores.get(part) != score)
    within = f" in {wording.shortened(parts, 60)}" if parts else ""
    return f"{new.id}: {display(old.score)} -> {display(new.score)} ({change}{within})"


def _section(title: str, items: Sequence[str]) -> None:
    if items:
        _say(f"\n{title}", bold=True)
    for item in items:
        _paragraph(item, indent="  - ")


def _paragraph(text: str, indent: str = "  ") -> None:
    wrapped = textwrap.fill(
        one_line(text),
        # Output that goes to a file or a pipe stays whole, for whatever searches it.
        width=min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize,
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_on_hyphens=False,
    )
    _say(wrapped)


def _say(text: str = "", *, fg: str | None = None, bold: bool = False, end: str = "\n") -> None:
    text = _fitted(text)
    click.echo(
        (click.style(text, fg=fg, bold=bold or None) if fg or bold else text) + end, nl=False
    )


def _fitted(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not plain.SYMBOLS.space.encode(encoding, "ignore"):
        text = text.replace(plain.SYMBOLS.space, "_")
    return text.encode(encoding, "backslashreplace").decode(encoding)
