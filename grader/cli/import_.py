"""`grader import`: makes a spec of the tests that a course already has."""

import os
import shlex
from pathlib import Path

import click

from grader.errors import UserError
from grader.spec.course import find_course, shown
from grader.spec.scalars import FILE_NAME


@click.command("import")
@click.argument("path", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--course",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The course, which may be new. Default: the one here or above, or else this folder.",
)
@click.option("--name", metavar="NAME", help="The assignment's name. Default: the folder's.")
def command(path: Path, course: Path | None, name: str | None) -> None:
    """Make a spec from a folder with a solution or starter, and its tests.

    The tests may be pytest, unittest, OK or Otter files, or doctests. The folder is not changed.

    \b
    Example:
      grader import ../old-course/lab3
    """
    from grader.importing.importer import import_folder
    from grader.reports.plain import one_line
    from grader.reports.wording import counted
    from grader.runner.runner import Runner

    path = Path(os.path.abspath(path))
    name = _checked(name or path.name)
    option = f" --course {shlex.quote(str(course))}" if course else ""
    course = Path(os.path.abspath(course or _course_here()))
    with Runner() as runner:
        imported = import_folder(path, course, name, runner)

    plan = imported.plan
    planned = [part for problem in plan.problems.values() for part in problem.parts.values()]
    tests = sum(len(part.tests) for part in planned)
    click.echo(
        f"Made {shown(course / 'specs' / name)}: {counted(len(planned), 'part')}, "
        f"{counted(tests, 'test')} and {float(plan.assignment.max_score):g} points."
    )
    if plan.materials.reference:
        click.echo(f"The solution passes them all. It is in {shown(course / 'reference' / name)}.")
    for remark in imported.remarks:
        click.echo("\n".join(map(one_line, remark.split("\n"))))
    if imported.left_behind:
        click.echo("\nNot carried over:")
    for note in imported.left_behind:
        click.echo(f"  {one_line(note)}")
    click.echo(f"\nSet the points in its YAML, then run: grader verify {shlex.quote(name)}{option}")


def _checked(name: str) -> str:
    try:
        return str(FILE_NAME.convert(name))
    except ValueError:
        raise UserError(f"{name!r} cannot be a folder's name. Give another with --name.") from None


def _course_here() -> Path:
    try:
        return find_course(Path.cwd())
    except UserError:
        return Path.cwd()
