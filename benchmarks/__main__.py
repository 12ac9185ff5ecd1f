"""The command, and the table that it prints."""

import os
import platform
import re
import sys
from pathlib import Path

import click

import grader
from benchmarks import BenchmarkError, ours, peers
from benchmarks.measures import MEASURES, Effort, Row
from benchmarks.meter import cores

_FULL = Effort(students=200, repeats=3)
_QUICK = Effort(students=10, repeats=1)


@click.command()
@click.option(
    "--only", multiple=True, type=click.Choice(list(MEASURES)), help="A measure. May be repeated."
)
@click.option(
    "--students",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"The usual class's size, which the others follow. Default: {_FULL.students}.",
)
@click.option("--quick", is_flag=True, help=f"{_QUICK.students} students, and fewer repeats.")
def main(only: tuple[str, ...], students: int | None, quick: bool) -> None:
    """Measure grader's speed, and print a Markdown table. Use an idle Linux machine.

    The classes, the course and the reports stay in .bench/.

    \b
    Example:
      python -m benchmarks --only class --students 50
    """
    if sys.platform != "linux":
        raise click.ClickException("The benchmark needs Linux, to confine code and count its time.")
    usual = _QUICK if quick else _FULL
    effort = Effort(students or usual.students, usual.repeats)
    load, rows = os.getloadavg()[0], list[Row]()
    try:
        confinement = ours.confinement()
        for name in only or MEASURES:
            click.echo(f"Measuring: {name}", err=True)
            for row in MEASURES[name](effort):
                click.echo(f"  {row.measure}: {row.figure}", err=True)
                rows.append(row)
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None

    click.echo("| Measure | Figure |\n|---|---|")
    for row in rows:
        click.echo(f"| {row.measure} | {row.figure} |")
    software = [
        f"Linux {platform.release()}",
        f"Python {platform.python_version()}",
        f"grader {grader.__version__} (confinement: {confinement})",
        *peers.versions(),
    ]
    click.echo(f"\nHardware: {_hardware()}. Load at the start: {load:.1f}.")
    click.echo(f"Software: {', '.join(software)}.")


def _hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{model[1] if model else platform.machine()}, cores: {len(cores())}, {memory:.0f} GiB"


if __name__ == "__main__":
    main()
