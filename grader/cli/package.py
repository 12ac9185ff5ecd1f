"""`grader package`: an autograder bundle for Gradescope or Autolab."""

from pathlib import Path

import click

from grader.cli.options import assignment_argument, course_option
from grader.errors import UserError
from grader.intake.model import System
from grader.platforms.model import Settings, Visibility
from grader.systems.registry import BUNDLES

_REVEAL: dict[str, Visibility] = {
    "at-once": "visible",
    "after-due-date": "after_due_date",
    "after-published": "after_published",
}


@click.command("package")
@assignment_argument
@course_option
@click.option(
    "--for",
    "platform",
    type=click.Choice(list(BUNDLES), case_sensitive=False),
    required=True,
    help="The platform.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    metavar="PATH",
    help="For Gradescope, the zip to write. For Autolab, a folder for its two files.",
)
@click.option(
    "--seconds",
    type=click.IntRange(1, 24 * 3600),
    metavar="N",
    help="The time for one hand-in. Keep it below the platform's limit. Default: "
    + ", ".join(f"{one.default_seconds} for {name.title()}" for name, one in BUNDLES.items()),
)
@click.option(
    "--reveal",
    type=click.Choice(list(_REVEAL)),
    default="at-once",
    show_default=True,
    help="When Gradescope shows students the tests that are not public.",
)
def command(
    assignment: str,
    course: Path | None,
    platform: System,
    out: Path,
    seconds: int | None,
    reveal: str,
) -> None:
    """Build an autograder for Gradescope or Autolab.

    \b
    Example:
      grader package hw1 --for gradescope --out autograder.zip
    """
    from grader.grading.planning import course_cache, plan_for
    from grader.language.loader import load_assignment
    from grader.platforms.bundle import write_bundle
    from grader.runner.runner import Runner
    from grader.spec.course import course_secrets, locate

    bundle = BUNDLES[platform]
    settings = Settings(platform, seconds or bundle.default_seconds, _REVEAL[reveal])
    if settings.reveal != "visible" and not bundle.can_hide_tests:
        raise UserError(
            f"{platform.title()} shows a job's output at once, so leave out --reveal. "
            "To hide a test's details, give it `show: secret`."
        )
    location = locate(assignment, course)
    with Runner(course_secrets(location)) as runner:
        plan = plan_for(location, load_assignment(location), runner, course_cache(location))
    click.echo("\n".join(write_bundle(plan, settings, out)))
