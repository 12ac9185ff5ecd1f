"""Builds what staff upload: the grader's own source, the plan, and the platform's scripts."""

from collections.abc import Iterator
from pathlib import Path

from grader.errors import UserError
from grader.plan.model import Plan
from grader.plan.notebook_packages import all_packages
from grader.plan.packages import OLDEST_PYTEST
from grader.planner.stored import dump_plan
from grader.platforms.model import PLAN_FILE, SETTINGS_FILE, Settings
from grader.records import to_json
from grader.rules.style import ruff
from grader.spec.wording import listed
from grader.systems.entry_scripts import script
from grader.systems.registry import BUNDLES

_HERE = Path(__file__).parent


def write_bundle(plan: Plan, settings: Settings, out: Path) -> list[str]:
    """Returns what staff must do next, a line at a time."""
    assignment = plan.assignment
    if all(part.manual for part in assignment.parts):
        raise UserError(
            f"Every part of {assignment.name} is marked by hand, so an autograder has nothing to "
            "do. Use `grader grade` and `grader review`."
        )
    files = {
        **_grader_source(),
        "__main__.py": (_HERE / "start.py").read_bytes(),
        "python.sh": script("python.sh"),
        PLAN_FILE: dump_plan(plan),
        SETTINGS_FILE: to_json(settings).encode("ascii"),
    }
    packages = all_packages(plan)
    if requirements := "".join(_requirements(packages)):
        files["requirements.txt"] = requirements.encode("ascii")
    return [
        *BUNDLES[settings.platform].write(files, assignment, out),
        *_about_packages(packages, settings.platform),
        f"Keep the job's time limit above {settings.seconds} seconds.",
        "The bundle holds the solutions and every test. Keep it from students.",
    ]


def _requirements(packages: list[str]) -> Iterator[str]:
    if "pytest" in packages:
        yield f"pytest>={OLDEST_PYTEST}\n"
    if "ruff" in packages:
        yield f"ruff=={ruff.version()}\n"  # another might find other faults


def _about_packages(packages: list[str], platform: str) -> Iterator[str]:
    if "ruff" in packages:
        packages = [name for name in packages if name != "ruff"]
        step = "which setup.sh installs" if platform == "gradescope" else "so add that to the image"
        yield f"Style is checked by ruff {ruff.version()}, {step}."
    if "pytest" in packages and platform == "gradescope":
        packages = [name for name in packages if name != "pytest"]
        yield "The tests need pytest, which setup.sh installs as Gradescope builds the image."
    if packages:
        names = listed(packages, "and").replace("`pytest`", f"pytest {OLDEST_PYTEST} or later")
        yield f"The tests need {names}, which the bundle does not hold. Install that in the image."


def _grader_source() -> dict[str, bytes]:
    package = _HERE.parent
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*.py"))
    }
