"""`grader repair`: the smallest change that makes each wrong part right."""

from functools import partial
from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option
from grader.errors import GraderError


@click.command("repair")
@assignment_argument
@course_option
@click.option(
    "--reports",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where `grader grade` wrote. Default: reports/ASSIGNMENT in the course.",
)
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Students at once. Default: all cores."
)
@click.option("--no-cache", is_flag=True, help="Search again, and remember nothing.")
@click.option("--unconfined", is_flag=True, help="Search even where code cannot be confined.")
@click.option("--cluster", metavar="ADDRESS", help="Search on the workers of this Dask scheduler.")
def command(
    assignment: str,
    course: Path | None,
    reports: Path | None,
    jobs: int | None,
    no_cache: bool,
    unconfined: bool,
    cluster: str | None,
) -> None:
    """Find the smallest change that makes each wrong part right.

    Run it after `grader grade`. Staff see each change, and students the line that it is on.
    It changes no score.

    \b
    Example:
      grader repair hw1
    """
    from grader.gradebook import Gradebook
    from grader.grading.classroom import ClassOptions
    from grader.grading.planning import assignment_for, course_cache
    from grader.repair.classroom import repair_class
    from grader.repair.summary import summary
    from grader.reports.terminal import progress
    from grader.reports.wording import counted, printable
    from grader.spec.course import locate, shown

    location = locate(assignment, course)
    spec = assignment_for(location, course_cache(location, enabled=not no_cache))
    book = Gradebook.reopen(location, spec, reports)
    options = ClassOptions(jobs, not no_cache, unconfined, cluster)
    results = repair_class(location, book, options, partial(progress, label="Repairing"))

    for line in summary(spec, results):
        click.echo(printable(line))
    if any(result.mended.files for result in results):
        click.echo(f"\nThe mended files are in {shown(book.folder.repairs.mended)}")
        click.echo(f"Open {shown(book.out / 'index.html')}")
    if failed := [result for result in results if result.error]:
        causes = "".join(f"\n  {printable(f'{each.id}: {each.error}')}" for each in failed)
        raise GraderError(f"The search stopped for {counted(len(failed), 'hand-in')}.{causes}")
