"""`grader report`: new reports from stored findings."""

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
    """Update the reports after new marks or a new deadline.

    Runs no student code. After a change to the tests, use `grader grade`.

    \b
    Example:
      grader report hw1 --due "2030-10-16 22:00"
    """
    from grader.gradebook import Gradebook
    from grader.intake.roster import read_roster
    from grader.language.loader import load_assignment
    from grader.reports.terminal import show_class
    from grader.reports.wording import printable
    from grader.spec.course import locate

    location = locate(assignment, course)
    spec = load_assignment(location)
    deadline = read_due(due, spec.policy.timezone)
    people = read_roster(roster) if roster else ()
    book = Gradebook.reopen(location, spec, out, due=deadline, roster=people)
    previous = book.previous_rows()
    show_class(spec, book.refresh(), book.out, previous, book.folder.missing())
    for caution in book.cautions():
        click.echo(f"Warning: {printable(caution)}", err=True)
