"""Arguments that several commands share."""

from datetime import datetime
from pathlib import Path

import click

from grader.errors import UserError

assignment_argument = click.argument("assignment")

course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder with specs/ and reference/. Default: this folder or one above it.",
)

reports_option = click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The reports' folder. Default: reports/ASSIGNMENT in the course.",
)

junit_option = click.option(
    "--junit",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Also write the results as JUnit XML.",
)

due_option = click.option("--due", metavar="TIME", help="Another deadline for the whole class.")

roster_option = click.option(
    "--roster",
    type=click.Path(path_type=Path),
    metavar="CSV",
    help="The class list, to show who is missing. Default: the last one.",
)


def read_due(text: str | None, timezone: str) -> datetime | None:
    from grader.spec.times import parse_time

    try:
        return None if text is None else parse_time(text, timezone)
    except ValueError as error:
        raise UserError(f"--due: {error}") from None
