"""`grader report`"""

from pathlib import Path

import click

from grader.cli.options import (
    assignment_argument,
    course_option,
    due_option,
    read_due,
    reports_option,
    roster_option,
)


@click.command("report")
@assignment_argument
@course_option
@reports_option
@due_option
@roster_option
def command(
    assignment: str, course: Path | None, out: Path | None, due: str | None, roster: Path | None
) -> None:
    """Update the reports after a change of marks, points or deadline.

    Runs no student code. After a change to the tests, use `grader grade`.

    \b
    Example:
      grader report hw1 --due "2030-10-16 22:00"
    """
    from grader.gradebook import Gradebook
    from grader.intake.roster import read_roster
    from grader.reports.wording import counted, printable
    from grader.scoring.points import display
    from grader.scoring.policy import another_attempt_counts
    from grader.spec.course import locate
    from grader.spec.loader import load_assignment

    location = locate(assignment, course)
    spec = load_assignment(location)
    deadline = read_due(due, spec.policy.timezone)
    people = read_roster(roster) if roster else ()
    book = Gradebook.reopen(location, spec, out, due=deadline, roster=people)
    before = {row.id: row.score for row in book.previous_rows()}
    rows = book.refresh()

    for row in rows:
        old = before.get(row.id)
        if old is not None and row.score is not None and old != row.score:
            click.echo(f"{printable(row.id)}: {display(old)} -> {display(row.score)}")
        if row.time and another_attempt_counts(
            book.folder.load(row.id).receipt, book.deadline(row.id)
        ):
            click.echo(
                f"Warning: under this deadline, another of {printable(row.id)}'s attempts counts. "
                "Run `grader grade` again to grade it.",
                err=True,
            )
    click.echo(f"Updated {counted(len(rows), 'report')}. Open {book.out / 'index.html'}")
