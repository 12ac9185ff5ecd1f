"""The `grader` command: finds the subcommand, and turns errors into messages and exit codes."""

import atexit
import gc
import importlib
import io
import keyword
import sys
from typing import Any

import click

from grader import __version__, lazy_methods
from grader.errors import GraderError, UserError

# By who uses them, in the order of use. Each is a module of this package with a `command` in it.
SECTIONS = {
    "For authors of assignments": ("new", "import", "verify", "handout", "package", "schema"),
    "For instructors and markers": (
        "grade",
        "repair",
        "review",
        "marks",
        "similar",
        "report",
        "export",
    ),
    "For students": ("check", "pack"),
}
COMMANDS = tuple(name for names in SECTIONS.values() for name in names)


def _load(name: str) -> click.Command:
    module = f"{name}_" if keyword.iskeyword(name) else name  # `import` is in import_.py
    command: click.Command = importlib.import_module(f"grader.cli.{module}").command
    return command


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in SECTIONS.items():
            rows = [(name.ljust(width), _load(name).get_short_help_str(200)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        # Few of our objects are garbage, so looking for it often, or on the way out, is wasted.
        gc.set_threshold(300_000)
        atexit.register(gc.freeze)
        lazy_methods.install()
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            message, code = "Interrupted. Run the same command again to finish.", 130
        except UserError as error:
            message, code = str(error), 2
        except GraderError as error:
            message, code = f"The grader failed: {error}", 3
        except Exception:
            import traceback

            message, code = f"{traceback.format_exc()}\nThis is a fault of the grader.", 3
        click.echo(message, err=True)
        raise click.exceptions.Exit(code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="grader")
def main() -> None:
    """An autograder for Python courses.

    \b
    Example:
      grader new course && cd course && grader grade hw1 submissions/hw1
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A student's text must not crash a terminal that lacks its letters.
            stream.reconfigure(errors="backslashreplace")
