"""Hands outcomes to whichever CI system is listening.

A command that shows a student's text does so with GitHub's commands paused, and publishes after:

    with commands_paused():  # from grader.ci.github
        show_check(grade, public_only=False)
    publish(grade.title, outcomes_of(grade, path), junit)
"""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from grader.ci import github
from grader.ci.outcomes import Outcome
from grader.files import write_file


def publish(title: str, outcomes: Sequence[Outcome], junit: Path | None) -> None:
    """JUnit XML if a file is named; annotations and a step summary on GitHub Actions."""
    if junit:
        from grader.ci.junit import junit_xml

        write_file(junit, junit_xml(title, outcomes))
    if github.on_github():
        for annotation in github.annotations(outcomes):
            click.echo(f"{annotation}\n".encode("utf-8", "replace"), nl=False)
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            _add_summary(path, title, outcomes)


def _add_summary(path: str, title: str, outcomes: Sequence[Outcome]) -> None:
    try:
        with open(path, "ab") as file:
            # Earlier commands of the same step have used some of the room.
            file.write(github.summary(title, outcomes, github.SUMMARY_BYTES - file.tell()).encode())
    except OSError as error:  # the verdict stands without it
        click.echo(f"Cannot write the step summary to {path}: {error.strerror}.", err=True)
