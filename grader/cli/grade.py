"""`grader grade`: a whole class."""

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
from grader.errors import GraderError


@click.command("grade")
@assignment_argument
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)
@course_option
@reports_option
@due_option
@roster_option
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Students at once. Default: all cores."
)
@click.option("--no-cache", is_flag=True, help="Run everything again, and remember nothing.")
@click.option("--unconfined", is_flag=True, help="Grade even where code cannot be confined.")
@click.option("--cluster", metavar="ADDRESS", help="Judge on the workers of this Dask scheduler.")
def command(
    assignment: str,
    paths: tuple[Path, ...],
    course: Path | None,
    out: Path | None,
    due: str | None,
    roster: Path | None,
    jobs: int | None,
    no_cache: bool,
    unconfined: bool,
    cluster: str | None,
) -> None:
    """Grade a class and write its reports.

    PATH is a folder with one entry for each student, a course system's download, or one hand-in.

    \b
    Example:
      grader grade hw1 submissions/hw1
    """
    from grader.gradebook import Gradebook
    from grader.grading.classroom import ClassOptions, grade_class
    from grader.grading.planning import assignment_for, course_cache
    from grader.grading.slowest import time_report
    from grader.intake.roster import read_roster
    from grader.reports.terminal import progress, show_class
    from grader.reports.wording import counted, printable
    from grader.spec.course import locate

    location = locate(assignment, course)
    spec = assignment_for(location, course_cache(location, enabled=not no_cache))
    people = read_roster(roster) if roster else ()
    book = Gradebook(location, spec, out, due=read_due(due, spec.policy.timezone), roster=people)
    options = ClassOptions(jobs, not no_cache, unconfined, cluster)
    result = grade_class(location, book, paths, options, progress)

    if kept := len(result.rows) - len(result.ids):
        click.echo(
            f"Kept {counted(kept, 'hand-in')} from earlier runs, not judged again. "
            "Delete the reports' folder to start afresh.\n"
        )
    if slowest := time_report(result.timings):
        click.echo("\n".join(slowest) + "\n")
    show_class(spec, result.rows, book.out, result.previous, book.folder.missing())
    for caution in (*result.warnings, *book.cautions()):
        click.echo(f"Warning: {printable(caution)}", err=True)
    if failed := [row for row in result.rows if row.status == "error" and row.id in result.ids]:
        raise GraderError(
            f"{counted(len(failed), 'hand-in')} got no score. The class page says why."
        )
