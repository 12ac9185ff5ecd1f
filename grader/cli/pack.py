"""`grader pack`: the zip that a student hands in."""

from pathlib import Path

import click

from grader.cli.check import Outputs, checker
from grader.errors import UserError
from grader.handout.check_target import Target
from grader.handout.find import FOLDER, handout_around
from grader.handout.pack import pack
from grader.handout.zip_labels import require_zip_name
from grader.intake.names import tidy
from grader.reports.fixes import passed, to_fix
from grader.reports.plain import one_line
from grader.runner.runner import Runner
from grader.spec.course import on_disk


@click.command("pack")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.zip",
    help="Default: the name that the assignment asks for, in the handout's folder.",
)
def command(out: Path | None) -> None:
    """Make the zip to hand in, and check it. Run this in the handout's folder.

    \b
    Example:
      grader pack
    """
    handout = handout_around(Path.cwd())
    if handout is None:
        raise UserError(
            f"{Path.cwd()} is not a handout: it has no hidden {FOLDER} folder. "
            "Go to the folder where you unpacked the handout, and run `grader pack` there."
        )
    out = out or handout.root / on_disk(handout.plan.assignment.archive)
    require_zip_name(out)
    packed = pack(handout, out)
    if packed.moved_aside:
        click.echo(tidy(f"The {out.name} that was there is now called {packed.moved_aside.name}."))
    click.echo(one_line(f"Packed: {', '.join(packed.files) or 'nothing'}"))
    if packed.left_out:
        click.echo(one_line(f"Left out: {', '.join(packed.left_out)}"))
    click.echo()
    with Runner() as runner:
        grade = checker(Target(handout, out), runner, (), Outputs())()
    advice = "Fix what you can and pack again, or hand in" if to_fix(grade) else "Hand in"
    click.secho(f"\n{advice} {tidy(str(out))}", bold=True)
    raise click.exceptions.Exit(0 if passed(grade) else 1)
