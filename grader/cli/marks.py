"""`grader marks`: the marks that have gone from the marks file."""

from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option


@click.command("marks")
@assignment_argument
@course_option
@click.option("--restore", is_flag=True, help="Put them back, and keep every other row.")
@click.option("--forget", is_flag=True, help="They were removed on purpose: stop warning.")
def command(assignment: str, course: Path | None, restore: bool, forget: bool) -> None:
    """List or restore marks that have gone from the marks file.

    Saving an old copy from a spreadsheet over marks/ASSIGNMENT.csv drops the newer marks.

    \b
    Example:
      grader marks hw1 --restore
    """
    from grader.language.loader import load_assignment
    from grader.marks.file import MarksFile
    from grader.reports.wording import printable
    from grader.spec.course import locate

    if restore and forget:
        raise click.UsageError("Give --restore or --forget, not both.")
    location = locate(assignment, course)
    marks = MarksFile(location.course, load_assignment(location))
    name = marks.assignment.name
    if restore:
        lost, heading = marks.restore_lost(), f"Restored in {marks.path}:"
        advice = f"Run `grader report {name}` to bring the reports up to date."
    elif forget:
        lost, heading = marks.forget_lost(), f"Left out of {marks.path}:"
        advice = "No command will warn of these again."
    else:
        lost, heading = marks.lost(), f"Gone from {marks.path}:"
        advice = "Add --restore to put them back, or --forget if they were removed on purpose."
    if not lost:
        click.echo(f"No mark has gone from {marks.path}.")
        return
    click.echo(heading)
    for mark in lost:
        click.echo(printable(f"  {mark.student}, {mark.description}"))
    click.echo(advice)
