"""A student's program as a suite is to find it, and the steps that it may take there."""

import posixpath
from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.plan.model import PlannedTest
from grader.runner.messages import Result
from grader.runner.program import Program
from grader.spec.model import Limits, Problem

# What pytest, or Python on its way to a test, would take orders from.
_SETTINGS = {"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
_TEST_TOOLS = {"pytest", "_pytest", "unittest", "mock", "doctest"}

# Suites were written for no limit but patience, and a right answer may be a brute-force one.
_GENEROUS_STEPS, _HURRIED_STEPS = 100_000_000, 5_000_000
_PATIENT_LIMITS = 2
_MOST_TIMES_REFERENCE = 10
REFERENCE_STEPS = 500_000_000
OUTPUT = 20_000_000


def arranged(
    program: Program, problem: Problem, files: Mapping[str, bytes], installed: Collection[str] = ()
) -> Program:
    """With the suite's files, and none of the student's that would stand in for them."""
    stems = [posixpath.splitext(file)[0] for file in problem.files]
    own = {path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in files}
    own |= {posixpath.basename(path).removesuffix(".py") for path in files if path.endswith(".py")}
    folders = {path.partition("/")[0] for path in files if "/" in path and path.endswith(".py")}
    packages = {*_TEST_TOOLS, *installed}.difference(stems)

    (main, entry), *others = program.modules.items()
    modules = {main if main in stems else stems[0]: entry}  # whatever the file was called
    for name, other in others:
        is_taken = name in own or name.partition(".")[0] in packages | folders
        if not (is_taken or name in modules):
            modules[name] = other

    scratch = {}
    for path, data in program.scratch.items():
        top = path.partition("/")[0].removesuffix(".py")
        is_setting = posixpath.basename(path) in _SETTINGS or path == "__init__.py"
        if not (
            is_setting or top in packages or (top in own and "/" in path and top not in folders)
        ):
            scratch[path] = data
    for folder in folders:
        scratch.pop(f"{folder}.py", None)
    scratch.setdefault(f"{next(iter(modules))}.py", program.texts[program.path].encode())
    return program.with_files(modules, scratch | dict(files))


def with_sources(program: Program, files: Mapping[str, bytes]) -> Program:
    """The reference with its files on the disk, where a suite may look for a student's."""
    return replace(program, scratch=dict(files) | program.scratch)


class Budgets:
    """Generous, until some tests have run away: each further one would be a long wait."""

    def __init__(self) -> None:
        self._limits_met = 0

    def steps(self, planned: PlannedTest, *, hurried: bool) -> int:
        limits, (case,) = planned.test.limits, planned.cases
        usual = max(limits.steps, limits.slowdown * case.steps)
        if (limits.steps, limits.slowdown) != (Limits.steps, Limits.slowdown):
            return usual
        most = max(_GENEROUS_STEPS, _MOST_TIMES_REFERENCE * case.steps)
        if hurried or self._limits_met >= _PATIENT_LIMITS:
            return min(
                max(usual, _HURRIED_STEPS), max(most // _MOST_TIMES_REFERENCE, 2 * case.steps)
            )
        return most

    def note(self, result: Result) -> None:
        if result.halted and result.halted.reason in ("steps", "time", "stalled"):
            self._limits_met += 1
