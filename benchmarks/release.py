"""The first release, taken from this repository's history, to compare with."""

import sys
from functools import cache
from pathlib import Path

from benchmarks import REPOSITORY, WORK, BenchmarkError
from benchmarks.meter import Command, run

RELEASE = "6886200"
_FOLDER = WORK / RELEASE


@cache
def release_source() -> Path:
    source, archive = _FOLDER / "source", _FOLDER / "source.tar"
    source.mkdir(parents=True, exist_ok=True)
    try:
        run(Command(["git", "-C", REPOSITORY, "archive", "--output", archive, RELEASE]))
    except (BenchmarkError, FileNotFoundError) as error:
        advice = f"The benchmark needs git, and a clone whose history has commit {RELEASE}."
        raise BenchmarkError(f"{advice}\n{error}") from None
    run(Command(["tar", "-xf", archive, "-C", source]))
    return source


def install_release() -> Path:
    """Gives its command, in an environment of its own."""
    programs = _FOLDER / "venv" / "bin"
    if not (programs / "grader").exists():
        run(Command([sys.executable, "-m", "venv", programs.parent]))
        run(Command([programs / "python", "-m", "pip", "install", "--quiet", release_source()]))
    return programs / "grader"
