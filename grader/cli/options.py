"""Arguments that several commands share."""

from pathlib import Path

import click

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
