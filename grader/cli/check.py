"""`grader check`: one submission, in the terminal."""

from __future__ import annotations

import contextlib
import importlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import course_option, junit_option
from grader.errors import UserError
from grader.files import write_file
from grader.handout.check_target import Target, find_target
from grader.handout.find import Handout
from grader.intake.names import is_archive, is_source, tidy
from grader.runner.runner import Runner
from grader.spec.course import Location, course_secrets

# The judge and the reports are imported late, while the sandbox is starting.
if TYPE_CHECKING:
    from grader.plan.model import Plan
    from grader.scoring.model import Grade

_FILE = click.Path(path_type=Path, dir_okay=False)


@dataclass(frozen=True)
class Outputs:
    json: Path | None = None
    html: Path | None = None
    junit: Path | None = None


@click.command("check")
@click.argument("assignment", required=False)
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option("--part", "parts", multiple=True, metavar="ID", help="Check only this part.")
@click.option("--watch", is_flag=True, help="Check again each time that a file is saved.")
@click.option("--json", type=_FILE, help="Write the result here, as data.")
@click.option("--html", type=_FILE, help="Write the whole report here, as a web page.")
@junit_option
@course_option
def command(
    assignment: str | None,
    path: Path | None,
    parts: tuple[str, ...],
    watch: bool,
    json: Path | None,
    html: Path | None,
    junit: Path | None,
    course: Path | None,
) -> None:
    """Check one submission, and show the first thing to fix.

    In a handout, the public tests run and ASSIGNMENT is not needed. In a course, all the tests
    run. PATH is a folder, a zip or a file; by default, the handout's folder or this one.

    \b
    Examples:
      grader check
      grader check --part mean --watch
      grader check hw1 submissions/hw1/ada
    """
    target, outputs = find_target(assignment, path, course), Outputs(json, html, junit)
    _protect_work(outputs)
    with _runner_for(target) as runner:
        run = checker(target, runner, [tidy(part) for part in parts], outputs)
        from grader.reports.fixes import passed

        if watch:
            _watch(run, target.path, outputs)
        elif not passed(run()):
            raise click.exceptions.Exit(1)


def checker(
    target: Target, runner: Runner, parts: Sequence[str], outputs: Outputs
) -> Callable[[], Grade]:
    """Gives a function that checks the work as it then is, and shows the result."""
    if isinstance(target.tests, Handout):
        from grader.handout.checking import grade_public

        runner.warm_up()
        plan = target.tests.plan
        # Someone who names one of several files does not want to hear that the rest are missing.
        name = tidy(target.path.name)
        named = [problem for problem in plan.assignment.problems if name in problem.files]
        parts = parts or [part.id for problem in named for part in problem.parts]
        grade = partial(grade_public, plan)
    else:
        plan = _course_plan(target.tests, target.path, runner)
        from grader.grading.hand_in import grade_path

        grade = partial(grade_path, plan)
    return lambda: _report(grade(runner, target.path, parts), target, outputs)


def _course_plan(location: Location, path: Path, runner: Runner) -> Plan:
    from grader.grading.planning import assignment_for, course_cache, plan_for, refuse_own_reference
    from grader.plan.support import start_support_early

    refuse_own_reference(path, location)
    cache = course_cache(location)
    start_support_early(runner)
    runner.warm_up()
    assignment = assignment_for(location, cache)
    # Planning is mostly waiting for other processes.
    with _importing("grader.grading.hand_in", "grader.reports.terminal", "grader.ci.publish"):
        return plan_for(location, assignment, runner, cache)


@contextlib.contextmanager
def _importing(*modules: str) -> Iterator[None]:
    thread = threading.Thread(target=lambda: list(map(importlib.import_module, modules)))
    thread.start()
    try:
        yield
    finally:
        thread.join()


def _protect_work(outputs: Outputs) -> None:
    """`grader check --html work.py` reads like a way to check that file."""
    for option, file in vars(outputs).items():
        if file and (is_source(file.name) or is_archive(file.name)):
            raise UserError(
                f"--{option} names the file to write, and would overwrite {file}. "
                f"Try: --{option} report.{'xml' if option == 'junit' else option}"
            )


def _runner_for(target: Target) -> Runner:
    if isinstance(target.tests, Handout):
        return Runner()
    return Runner(course_secrets(target.tests))


def _report(grade: Grade, target: Target, outputs: Outputs) -> Grade:
    from grader.ci.github import commands_paused
    from grader.ci.outcomes import outcomes_of
    from grader.ci.publish import publish
    from grader.reports.terminal import show_check

    public_only = isinstance(target.tests, Handout)
    with commands_paused():
        show_check(grade, public_only=public_only)
    if outputs.json:
        from grader.reports.result import result_json

        write_file(outputs.json, result_json(grade))
    if outputs.html:
        from grader.reports.student import student_page

        write_file(outputs.html, student_page(grade, public_only=public_only))
        click.echo(f"Open {outputs.html} in a browser for the whole report.")
    publish(grade.title, outcomes_of(grade, target.path), outputs.junit)
    return grade


def _watch(run: Callable[[], Grade], path: Path, outputs: Outputs) -> None:
    from grader.handout.watch import saves

    with contextlib.suppress(KeyboardInterrupt):
        for earlier, _ in enumerate(saves(path, list(filter(None, vars(outputs).values())))):
            click.clear()
            try:
                run()
            except UserError as error:
                if not earlier:
                    raise
                click.echo(str(error), err=True)  # the next save may well mend it
            click.echo(
                f"\nChecked at {time.strftime('%H:%M:%S')}. Save to check again, Ctrl-C to stop."
            )
    click.echo()
