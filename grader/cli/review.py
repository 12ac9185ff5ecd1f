"""`grader review`: marking in a browser."""

import threading
import webbrowser
from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option, reports_option


@click.command("review")
@assignment_argument
@course_option
@reports_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port, on this machine only. Default: any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    assignment: str, course: Path | None, out: Path | None, port: int, no_browser: bool
) -> None:
    """Mark written answers, and adjust grades, in a browser.

    Each mark is saved at once in marks/ASSIGNMENT.csv, and the reports follow.

    \b
    Example:
      grader review hw1
    """
    from grader.gradebook import Gradebook
    from grader.language.loader import load_assignment
    from grader.reports.wording import printable
    from grader.review.backend import Backend
    from grader.review.server import listen
    from grader.spec.course import locate

    location = locate(assignment, course)
    book = Gradebook.reopen(location, load_assignment(location), out)
    book.refresh(ids=())
    for caution in book.cautions():
        click.echo(f"Warning: {printable(caution)}", err=True)
    server, address = listen(Backend(location, out), port)
    click.echo(f"Open {address}")
    click.echo(f"Marks are saved as you go, in {book.marks_file.path}. Press Ctrl-C to stop.")
    if not no_browser:
        # A browser that runs in the terminal would not return until it was closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()
