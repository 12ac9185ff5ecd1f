"""The pytest plugin: a course's specs become tests. `docs/ci-and-platforms.md` describes it.

Every pytest run in the environment loads this file, so it imports the grader only on meeting a
spec. It stands outside the package because other projects have modules named `grader` too.
"""

from __future__ import annotations

import os
import re
from collections.abc import Generator
from pathlib import Path

import pytest

_OPTION = "--grader-submission"
_YAML = (".yaml", ".yml")
# What lies in these is students' code or solutions. Collecting it would run it unconfined.
_COURSE_FOLDERS = ("reference", "reports", "submissions")
_SPEC_FOLDERS = ("provided", "starter")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("grader").addoption(
        _OPTION,
        metavar="PATH",
        help="Run a course's specs on this folder, zip or file. Default: on the reference.",
    )


def pytest_configure(config: pytest.Config) -> None:
    advice = "Give the path of a folder, a zip or a file."
    if config.getoption(_OPTION) == "":  # an unset variable must not pass as the reference does
        raise pytest.UsageError(f"{_OPTION} is empty. {advice}")
    submission = _submission(config)
    if submission is None:
        return
    if not os.path.exists(submission):
        raise pytest.UsageError(f"{_OPTION}: there is no {submission}. {advice}")
    # pytest looks for its settings before it knows this option, and takes the value for a test.
    settings = config.inipath
    if _OPTION in config.invocation_params.args and settings and submission in settings.parents:
        raise pytest.UsageError(
            f"pytest took its settings from the submission's {settings.name}. "
            f"Write {_OPTION}=PATH, with the equals sign."
        )


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    name, parent = collection_path.name, collection_path.parent
    ignored = (
        collection_path == _submission(config)
        or (name in _SPEC_FOLDERS and _is_spec(parent))
        or (name.endswith(".py") and any(map(_has_suite, collection_path.parents)))
        or (name in _COURSE_FOLDERS and any(map(_is_spec, parent.glob("specs/*"))))
    )
    return ignored or None  # False would overrule pytest's own reasons to ignore it


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix not in _YAML or not _is_spec(file_path.parent):
        return None
    from grader.ci.items import spec_file

    return spec_file(file_path, parent, _submission(parent.config))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> Generator[None, object, None]:
    if not _submission(config):
        yield
        return
    from grader.ci.github import commands_paused

    with commands_paused(terminalreporter.write_line):
        yield


def _submission(config: pytest.Config) -> Path | None:
    given = config.getoption(_OPTION)
    if not given:
        return None
    return Path(os.path.abspath(config.invocation_params.dir / os.path.expanduser(given)))


def _is_spec(folder: Path) -> bool:
    """Two of three signs tell a spec: one with a fault is still ours, and a namesake is not."""
    assignment = folder / "assignment.yaml"
    if not os.path.isfile(assignment):
        return False
    others = (path for path in folder.glob("*.y*ml") if path != assignment)
    signs = (
        os.path.isdir(folder.parent.parent / "reference" / folder.name),
        _matches(assignment, rb"\bproblems\W?\s*:", rb"\.ya?ml\b"),
        any(_matches(path, rb"\bfile\W?\s*:", rb"\bparts\W?\s*:") for path in others),
    )
    return sum(signs) >= 2


def _has_suite(folder: Path) -> bool:
    """A spec's suites are run through its parts, since they need a solution beside them."""
    problems = folder.glob("*.y*ml") if _is_spec(folder) else ()
    return any(_matches(path, rb"\bsuite\W?\s*:") for path in problems)


def _matches(path: Path, *patterns: bytes) -> bool:
    try:
        text = path.read_bytes().replace(b"\0", b"")  # UTF-16 then reads as ASCII
    except OSError:
        return False
    return all(re.search(pattern, text) for pattern in patterns)
