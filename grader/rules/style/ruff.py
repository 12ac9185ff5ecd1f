"""Runs ruff on one text, in an empty folder, with nothing but the course's settings."""

import contextlib
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.rules.style.settings import StyleSettings

LONGEST_TEXT = 200_000  # characters, which bounds what ruff can find and print
_PROCESSOR_SECONDS, _SECONDS = 20, 120
_FLAGS = (
    *("--no-cache", "--ignore-noqa", "--no-fix", "--no-fix-only", "--no-force-exclude"),
    *("--exit-zero", "--output-format", "json"),
)
_SYNTAX_CODES = (None, "invalid-syntax", "E999")
# What else could switch a check off from inside a file. Each gives way to text of its own length.
_DIRECTIVE = re.compile(r"(#[ \t]*(?:ruff|isort|flake8)[ \t]*):")


class Lint(NamedTuple):
    """One thing that ruff found."""

    code: str
    line: int
    column: int  # from 0
    marked: str  # the text that it points at, as far as the end of the line
    message: str


class RuffFailed(GraderError):
    pass


@cache
def version() -> str:
    return _run(["--version"], "", os.curdir).strip().removeprefix("ruff ")


@lru_cache(maxsize=32)
def lint(text: str, name: str, settings: StyleSettings) -> tuple[Lint, ...]:
    """`name` is what the course calls the file, since the student's name for it has no say."""
    plain = _DIRECTIVE.sub(r"\1;", text).replace("__all__", "__ALL__")
    with tempfile.TemporaryDirectory(prefix="grader-style-") as folder:
        files = settings.files()
        for file, content in files.items():
            Path(folder, file).write_text(content, encoding="utf-8")
        options = ["--config", next(iter(files)), f"--stdin-filename={name}"]
        output = _run(["check", *_FLAGS, *options, "-"], plain, folder)
    try:
        found = json.loads(output)
    except ValueError as error:
        raise RuffFailed("ruff did not answer in JSON.") from error
    lines = text.split("\n")
    return tuple(_lint(each, lines) for each in found if each["code"] not in _SYNTAX_CODES)


def _lint(found: dict[str, Any], lines: list[str]) -> Lint:
    start, end = found["location"], found["end_location"]
    line, column = min(start["row"], len(lines)), start["column"] - 1
    stop = end["column"] - 1 if end["row"] == start["row"] else None
    return Lint(found["code"], line, column, lines[line - 1][column:stop], found["message"])


def _run(arguments: list[str], given: str, folder: str) -> str:
    environment = {name: value for name, value in os.environ.items() if "RUFF" not in name}
    environment |= {"NO_COLOR": "1", "RAYON_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    try:
        command = [_program(), *arguments]
        ruff = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment
        )
    except (ImportError, OSError) as error:
        raise RuffFailed(f"ruff cannot be started: {error}. Install it again.") from error
    with ruff:
        try:
            _limit(ruff.pid)
            output, errors = ruff.communicate(given.encode("utf-8", "replace"), _SECONDS)
        except subprocess.TimeoutExpired as error:
            raise RuffFailed(f"ruff did not finish within {_SECONDS} seconds.") from error
        finally:
            ruff.kill()
    if ruff.returncode:
        said = errors.decode("utf-8", "replace").replace(folder + os.sep, "")
        raise RuffFailed(" ".join(said.split())[:600] or f"ruff ended with {ruff.returncode}.")
    return output.decode("utf-8", "replace")


def _limit(process: int) -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):  # it has ended, or has a lower limit
            resource.prlimit(process, resource.RLIMIT_CPU, (_PROCESSOR_SECONDS,) * 2)
            resource.prlimit(process, resource.RLIMIT_CORE, (0, 0))


@cache
def _program() -> str:
    return os.fsdecode(importlib.import_module("ruff.__main__").find_ruff_bin())
