"""`grader check`: one submission, in the terminal."""

from pathlib import Path

import click

from grader.cli.options import course_option
from grader.files import write_file
from grader.grading.planning import course_cache, course_secrets, plan_for
from grader.grading.single import grade_one
from grader.reports.fixes import passed
from grader.reports.result import result_json
from grader.reports.terminal import show_check
from grader.runner.runner import Runner
from grader.spec.course import locate


@click.command("check")
@click.argument("assignment")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@click.option("--part", "parts", multiple=True, metavar="ID", help="Check only this part.")
@click.option("--json", "json_file", type=click.Path(path_type=Path), help="Write the result here.")
@course_option
def command(
    assignment: str, path: Path, parts: tuple[str, ...], json_file: Path | None, course: Path | None
) -> None:
    """Check one submission, and show the first thing to fix.

    \b
    Example:
      grader check hw1 my-work --part mean
    """
    location = locate(assignment, course)
    with Runner(course_secrets(location)) as runner:
        from grader.spec.loader import load_assignment  # while the sandbox starts

        plan = plan_for(location, load_assignment(location), runner, course_cache(location))
        grade = grade_one(plan, runner, path, parts)
    if json_file:
        write_file(json_file, result_json(grade))
    show_check(grade, public_only=False)
    raise click.exceptions.Exit(0 if passed(grade) else 1)
