"""`grader new`: a small working course to edit."""

import json
import shlex
from pathlib import Path

import click

from grader.errors import UserError
from grader.files import write_file
from grader.language.schema import json_schema

_PACKAGE = Path(__file__).parents[1]
_TEMPLATE = _PACKAGE / "template"
# Ends the name of each file there, so that no tool takes it for one of the package's own.
_SUFFIX = ".in"


@click.command("new")
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
def command(folder: Path) -> None:
    """Make a small working course, with the assignment hw1 and sample hand-ins.

    \b
    Example:
      grader new my-course
    """
    _require_empty(folder)
    for name, content in _course_files().items():
        write_file(folder / name, content)
    click.echo(
        f"Made a course in {folder}. Try it, then edit specs/hw1 and reference/hw1:\n\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  grader verify\n"
        "  grader grade hw1 submissions/hw1"
    )


def _require_empty(folder: Path) -> None:
    try:
        # A repository that was just made or cloned is as good as empty.
        taken = any(entry.name not in (".git", ".DS_Store") for entry in folder.iterdir())
    except FileNotFoundError:
        return
    except OSError as error:
        raise UserError(f"Cannot use {folder}: {error.strerror}. Name a new folder.") from error
    if taken:
        raise UserError(f"{folder} is not empty, so nothing was written. Name a new folder.")


def _course_files() -> dict[str, bytes]:
    files = {
        path.relative_to(_TEMPLATE).as_posix().removesuffix(_SUFFIX): path.read_bytes()
        for path in _TEMPLATE.rglob(f"*{_SUFFIX}")
    }
    return files | {
        "specs/schema.json": f"{json.dumps(json_schema(), indent=2)}\n".encode("ascii"),
        ".github/workflows/verify.yml": (_PACKAGE / "ci" / "course-workflow.yml").read_bytes(),
    }
