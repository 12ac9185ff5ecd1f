"""Makes sure, before anyone is graded, that what the tests import is installed."""

import re
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from grader.errors import UserError
from grader.sandbox.interpreter import package_folders
from grader.spec.model import AssignmentSpec
from grader.spec.wording import listed

OLDEST_PYTEST = 8


def packages_of(assignment: AssignmentSpec) -> list[str]:
    tests = [test for part in assignment.parts for test in part.tests]
    rules = [rule for part in assignment.parts for rule in part.design.rules]
    needs = [*(test.packages for test in tests), *(rule.packages for rule in rules)]
    return sorted({package for packages in needs for package in packages})


def require_packages(assignment: AssignmentSpec) -> None:
    missing = [package for package in packages_of(assignment) if not is_installed(package)]
    if missing == ["pytest"]:
        raise UserError(
            f"The tests of {assignment.name} need pytest {OLDEST_PYTEST} or later. Install it with "
            f"`{pip_install('-U', 'pytest')}`, and run the command again."
        )
    if missing == ["ruff"]:
        raise UserError(
            f"{assignment.name} has its style checked by ruff, which is not installed. Install it "
            f"with `{pip_install('ruff')}`, and run the command again."
        )
    if missing:
        raise UserError(
            f"The tests of {assignment.name} import {listed(missing, 'and')}. Install what is "
            f"missing with `{pip_install('NAME')}`, and run the command again."
        )


def pip_install(*arguments: str) -> str:
    """The command for this Python: a bare `pip` often belongs to another, as under pipx."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return " ".join([python, "-m pip install", *arguments])


@cache
def is_installed(package: str) -> bool:
    """Where a worker looks for it."""
    spec = PathFinder.find_spec(package, package_folders())
    if spec is None or package != "pytest":
        return spec is not None
    # Importing it, or its metadata, would take longer than grading a student does.
    version_file = Path(str(spec.origin)).parent.parent / "_pytest" / "_version.py"
    text = version_file.read_text("utf-8") if version_file.exists() else ""
    major = re.search(r"""version = ['"](\d+)\.""", text)
    return major is None or int(major[1]) >= OLDEST_PYTEST
