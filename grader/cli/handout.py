"""`grader handout`: the zip that students download."""

from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option


@click.command("handout")
@assignment_argument
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.zip",
    help="Default: the spec's `archive`, in this folder.",
)
@course_option
def command(assignment: str, out: Path | None, course: Path | None) -> None:
    """Make the zip for students: starter files, provided files and public tests.

    \b
    Example:
      grader handout hw1 --out hw1.zip
    """
    from grader.files import write_file
    from grader.grading.planning import course_cache, plan_for
    from grader.handout.build import build_handout
    from grader.handout.zip_labels import require_zip_name
    from grader.language.loader import load_assignment
    from grader.reports.wording import counted
    from grader.runner.runner import Runner
    from grader.spec.course import SUPPORT_FILE, course_secrets, locate, on_disk
    from grader.zipping import zipped

    location = locate(assignment, course)
    spec = load_assignment(location)
    out = out or on_disk(spec.archive)
    require_zip_name(out)
    with Runner(course_secrets(location)) as runner:
        built = build_handout(plan_for(location, spec, runner, course_cache(location)), runner)
    write_file(out, zipped(built.files))
    click.echo(f"Wrote {out}, with {counted(built.public_tests, 'public test')}:")
    for path in sorted(built.files):
        click.echo(f"  {path}")
    if built.support_names:
        click.echo(f"Students can read these from support.py: {', '.join(built.support_names)}.")
    elif (location.spec / SUPPORT_FILE).exists():
        click.echo("It holds no definition from support.py.")
    for gap in built.gaps:
        click.echo(gap)
