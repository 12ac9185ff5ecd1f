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

from grader.findings import Note, TestFindings, Violation
from grader.intake.model import Person
from grader.reports import plain, wording
from grader.reports.fixes import (
    Fix,
    Urgency,
    costly_violations,
    free_violations,
    passed,
    standing,
    to_fix,
)
from grader.reports.plain import one_line
from grader.reports.rows import NEEDS, Row, by_need
from grader.reports.visibility import student_view
from grader.reports.wording import counted, roster_id
from grader.scoring.model import Grade, PartGrade
from grader.scoring.points import display
from grader.spec.model import Assignment

_MOST_NAMED = 5


def show_check(grade: Grade, *, public_only: bool) -> None:
    """One student's result: the parts, then the first thing to fix, then the rest in brief."""
    all_passed, grade = passed(grade), student_view(grade)
    _say(one_line(grade.title), bold=True)
    if grade.status == "error":
        _paragraph(grade.reason)
        return
    if not grade.judged.receipt.refusal:
        _show_parts(grade.parts, public_only)
    fixes = [fix for fix in to_fix(grade) if fix.urgency != Urgency.PENALTY]
    if fixes:
        _show_first(fixes[0], grade)
    _section("Then", _in_brief(fixes[1:]))
    _section("Penalties", _penalties(grade, public_only))
    _section("Notes", _notes(grade, said={fix.message for fix in fixes}))
    _say()
    if public_only:
        if all_passed and any(standing(graded) == "passed" for graded in grade.parts):
            _say("The public tests passed.", fg="green", bold=True)
        _paragraph(wording.MORE_TESTS, indent="")
    else:
        score = f"Score: {display(grade.score or Fraction(0))} / {display(grade.max_score)}"
        if grade.waiting and grade.status == "graded":
            score += f", with {counted(grade.waiting, 'point')} waiting for a marker"
        _say(score, fg="green" if all_passed else None, bold=True)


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
    assignment: Assignment,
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


def _show_parts(parts: Sequence[PartGrade], public_only: bool) -> None:
    _say()
    width = max((len(graded.part.id) for graded in parts), default=0)
    # The public tests alone say little about the points to come.
    points = ["" if public_only else _points(graded) for graded in parts]
    points_width = max(map(len, points), default=0)
    for graded, earned in zip(parts, points, strict=True):
        stands = standing(graded)
        sign, colour = "-", None
        if stands in ("failed", "not started") or costly_violations(graded):
            sign, colour = "FAIL", "red"
        elif stands == "passed":
            sign, colour = "ok", "green"
        _say(f"  {sign:<4}  ", fg=colour, end="")
        columns = (graded.part.id.ljust(width), earned.rjust(points_width), wording.outcome(graded))
        _say(one_line("  ".join(filter(None, columns))))


def _points(graded: PartGrade) -> str:
    earned = "?" if graded.score is None else display(graded.score)
    return f"{earned} / {display(graded.part.points):<2}"


def _show_first(fix: Fix, grade: Grade) -> None:
    sources = grade.judged.findings.sources
    title = "Not accepted" if fix.urgency == Urgency.REJECTED else "Fix this first: "
    _say()
    _say(one_line(title + ", ".join(fix.parts)), bold=True)
    _say()
    if fix.cause:
        _paragraph(wording.knock_on(fix.cause))
        _say()
    if fix.test:
        text = plain.verdict_text(_encodable(fix.test), sources)
    elif fix.violation:
        text = plain.violation_text(fix.violation, sources)
    else:
        text = one_line(fix.message)
    for line in text.split("\n"):
        if plain.is_evidence(line):
            _say(f"  {line}", fg="red" if set(line) == set(" |^") else None)
        else:
            _paragraph(line)
    if fix.test and fix.test.failure and fix.test.failure.snippet:
        _say("\n  To see it happen, paste this at the end of your file and run it:\n")
        _say(wording.printable(fix.test.failure.snippet.rstrip("\n")), fg="cyan")
    if fix.test and fix.test.show == "public" and len(grade.parts) > 1:
        _say(f"\n  To check only this part: {one_line(wording.rerun_command(fix.parts[0]))}")


def _encodable(test: TestFindings) -> TestFindings:
    """Escape what the console lacks before the difference is marked, so that the marks line up."""
    if not test.failure:
        return test
    expected, actual = test.failure.expected, test.failure.actual
    failure = replace(
        test.failure, expected=expected and _fitted(expected), actual=actual and _fitted(actual)
    )
    return replace(test, failure=failure)


def _in_brief(fixes: Sequence[Fix]) -> list[str]:
    """A line for each fix; parts that need the same thing share one."""
    lines: dict[str, list[str]] = {}
    for fix in fixes:
        lines.setdefault(_brief(fix), []).extend(fix.parts)
    return [
        line if wording.opens_with(line, ", ".join(parts)) else f"{', '.join(parts)}: {line}"
        for line, parts in lines.items()
    ]


def _brief(fix: Fix) -> str:
    if fix.cause:
        return f"Fix `{fix.cause}` first."
    if fix.urgency == Urgency.NOT_STARTED:
        return "Not started."
    failure = fix.test.failure if fix.test else None
    message = wording.shortened(wording.headline(failure) if failure else fix.message, 240)
    if fix.violation and fix.violation.line:
        return f"{message} ({wording.place(fix.violation.file, fix.violation.line)})"
    return message


def _penalties(grade: Grade, public_only: bool) -> list[str]:
    taken = [(f"{graded.part.id}: ", each) for graded in grade.parts for each in graded.deductions]
    taken += [("", each) for each in grade.deductions]
    return [
        f"{part}{each.reason}" + ("" if public_only else f" (-{display(each.points)})")
        for part, each in taken
    ]


def _notes(grade: Grade, said: set[str]) -> list[str]:
    located: list[Note | Violation] = [
        *grade.judged.findings.notes,
        *(each for graded in grade.parts for each in free_violations(graded)),
    ]
    notes = [
        f"{each.message} ({wording.place(each.file, each.line)})" if each.line else each.message
        for each in located
        if each.message not in said
    ]
    return list(dict.fromkeys([*grade.judged.receipt.notes, *notes]))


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
    change = f"{'+' if new.score > old.score else '-'}{display(abs(new.score - old.score))}"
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
