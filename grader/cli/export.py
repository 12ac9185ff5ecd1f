"""`grader export`: grades for a course system."""

from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option
from grader.errors import UserError
from grader.export.model import ExportRequest, Feedback
from grader.files import write_file
from grader.intake.model import System
from grader.systems.registry import EXPORTS


@click.command("export")
@assignment_argument
@course_option
@click.option(
    "--to",
    "target",
    type=click.Choice(sorted(EXPORTS), case_sensitive=False),
    required=True,
    help="The course system.",
)
@click.option(
    "--sheet",
    type=click.Path(path_type=Path),
    metavar="CSV",
    help="A fresh download of the system's grade sheet, to fill in. For Autolab, its roster.",
)
@click.option(
    "--column",
    default="",
    metavar="NAME",
    help="The assignment's name in the system. Default: found from its title.",
)
@click.option(
    "--fault-problem",
    is_flag=True,
    help="For Autolab: the assessment's last problem is an autograder bundle's grader-fault.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="The file to write. Default: export/SYSTEM.csv in the reports' folder.",
)
@click.option(
    "--reports",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where `grader grade` wrote. Default: reports/ASSIGNMENT in the course.",
)
def command(
    assignment: str,
    course: Path | None,
    target: System,
    sheet: Path | None,
    column: str,
    fault_problem: bool,
    out: Path | None,
    reports: Path | None,
) -> None:
    """Write the grades as a file that a course system imports.

    \b
    Example:
      grader export hw1 --to canvas --sheet gradebook.csv
    """
    from grader.gradebook import Gradebook
    from grader.language.loader import load_assignment
    from grader.reports.wording import counted, printable
    from grader.spec.course import locate

    if fault_problem and target != "autolab":
        raise UserError("--fault-problem is only for --to autolab. Leave it out.")
    location = locate(assignment, course)
    book = Gradebook.reopen(location, load_assignment(location), reports)
    path = out or book.out / "export" / f"{target}.csv"
    if path.is_dir():
        path /= f"{target}.csv"
    if any(
        path.resolve() == source.resolve() for source in (sheet, book.marks_file.path) if source
    ):
        raise UserError(f"The export is made from {path}. Give --out another name.")

    book.refresh(ids=())  # so that the reports agree with what is exported
    request = ExportRequest(
        target, book.assignment, book.grades(), book.roster, sheet, column, fault_problem
    )
    done = EXPORTS[target](request)
    if not done.count:
        raise UserError("\n".join(["There is no grade to export.", *request.warnings.lines()]))
    write_file(path, done.content)
    click.echo(f"Wrote {counted(done.count, 'grade')} to {path}")
    click.echo(printable(done.layout))
    if done.feedback:
        _write_feedback(done.feedback, path.with_name(f"{path.stem}-feedback.zip"))
    for warning in (*request.warnings.lines(), *book.cautions()):
        click.echo(f"Warning: {printable(warning)}", err=True)


def _write_feedback(feedback: Feedback, path: Path) -> None:
    if feedback.content:
        write_file(path, feedback.content)
        click.echo(f"Wrote their reports to {path}")
        click.echo(feedback.advice)
    elif path.exists():
        click.echo(f"Warning: {path} is from an earlier export. Do not upload it.", err=True)
