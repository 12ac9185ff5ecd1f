"""`grader similar`: which hand-ins are alike."""

from functools import partial
from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option, reports_option

_PATH = click.Path(path_type=Path)
_MOST_LISTED = 10


@click.command("similar")
@assignment_argument
@click.argument("paths", nargs=-1, required=True, type=_PATH, metavar="PATH...")
@course_option
@reports_option
@click.option(
    "--archive",
    "archives",
    multiple=True,
    type=_PATH,
    metavar="PATH",
    help="Earlier terms' hand-ins, or public solutions. May be repeated.",
)
@click.option(
    "--starter",
    "starters",
    multiple=True,
    type=_PATH,
    metavar="PATH",
    help="Code to leave out besides the spec's starter. May be repeated.",
)
@click.option(
    "--groups",
    type=_PATH,
    metavar="CSV",
    help="Who may work together, in the columns `student` and `group`.",
)
@click.option(
    "--show",
    type=click.IntRange(min=1),
    default=50,
    metavar="N",
    help="Pairs that the page shows side by side. Default: 50.",
)
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Hand-ins at once. Default: all cores."
)
def command(
    assignment: str,
    paths: tuple[Path, ...],
    course: Path | None,
    out: Path | None,
    archives: tuple[Path, ...],
    starters: tuple[Path, ...],
    groups: Path | None,
    show: int,
    jobs: int | None,
) -> None:
    """Rank pairs of hand-ins by the code that they share.

    PATH is as for `grader grade`. Runs no student code and changes no score. Grade first, and the
    page also shows the rare wrong answers that a pair has in common.

    \b
    Example:
      grader similar hw1 submissions/hw1 --archive last-year.zip
    """
    from grader.gradebook import Gradebook
    from grader.grading.planning import assignment_for, course_cache
    from grader.reports.terminal import progress
    from grader.reports.wording import counted, printable
    from grader.similar.run import SimilarOptions, compare_class
    from grader.spec.course import locate, shown

    location = locate(assignment, course)
    book = Gradebook(location, assignment_for(location, course_cache(location)), out)
    options = SimilarOptions(archives, starters, groups, show, jobs)
    result = compare_class(location, book, paths, options, partial(progress, label="Reading"))

    works, standing = result.comparison.works, result.standing
    click.echo(
        f"Compared {counted(len(standing.best_scores), 'hand-in')}. "
        f"The typical one scores {standing.median:.2f} with its closest match."
    )
    click.echo(f"Pairs that stand out: {len(standing.outstanding) or 'none'}")
    for pair in standing.outstanding[:_MOST_LISTED]:
        click.echo(
            printable(f"  {pair.score:.2f}  {works[pair.first].id}  {works[pair.second].id}")
        )
    if standing.outstanding:
        click.echo("Likeness is evidence for a person to weigh, and proves nothing by itself.")
    click.echo(f"\nFor staff only: {shown(result.page)}")
    for warning in result.warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
