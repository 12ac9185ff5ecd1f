"""`grader verify`: proves specs against right and wrong solutions."""

from pathlib import Path

import click

from grader.cli.options import course_option, junit_option
from grader.errors import Fault, SpecError, UserError
from grader.spec.course import Location, assignments, find_course, locate


@click.command("verify")
@click.argument("assignment", required=False)
@course_option
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Checks at once. Default: all cores."
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@junit_option
def command(
    assignment: str | None, course: Path | None, jobs: int | None, strict: bool, junit: Path | None
) -> None:
    """Prove that a spec tells right solutions from wrong ones.

    Without ASSIGNMENT, every assignment of the course is verified.

    \b
    Example:
      grader verify hw1
    """
    from grader.ci.github import commands_paused
    from grader.ci.outcomes import Outcome
    from grader.ci.publish import publish
    from grader.reports.terminal import progress
    from grader.reports.wording import counted
    from grader.verify.report import outcomes, show_verification
    from grader.verify.verifier import verify

    results: list[Outcome] = []
    faults: list[Fault] = []
    for location in _locations(assignment, course):
        try:
            verification = verify(location, jobs, lambda total: progress(total, "Verifying"))
        except SpecError as error:  # which must not hide how the other assignments stand
            faults += error.faults
            results += [
                Outcome(f"{location.name}.spec", str(at), "failed", cause, cause, at.file, at.line)
                for at, cause in ((fault.place, fault.cause) for fault in error.faults)
            ]
            continue
        with commands_paused():
            show_verification(verification)
        results += outcomes(verification, strict=strict)
    publish("grader verify", results, junit)
    if faults:
        raise SpecError(faults)
    failed, warned = (sum(o.state == state for o in results) for state in ("failed", "skipped"))
    verdict = f"Not verified: {counted(failed, 'check')} failed" if failed else "Verified"
    click.echo(f"{verdict}, with {counted(warned, 'warning')}." if warned else f"{verdict}.")
    raise click.exceptions.Exit(1 if failed else 0)


def _locations(assignment: str | None, course: Path | None) -> list[Location]:
    if assignment is not None:
        return [locate(assignment, course)]
    course = course or find_course(Path.cwd())
    if names := assignments(course):
        return [locate(name, course) for name in names]
    raise UserError(
        f"{course} has no assignments: each is a folder under specs/ with an assignment.yaml. "
        "Name your course with --course DIR, or make one with `grader new DIR`."
    )
