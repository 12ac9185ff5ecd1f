"""Builds what staff upload: the grader's own source, the plan, and the platform's scripts."""

from pathlib import Path

from grader.errors import UserError
from grader.plan.model import Plan
from grader.planner.stored import dump_plan
from grader.platforms.model import PLAN_FILE, SETTINGS_FILE, Settings
from grader.records import to_json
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
    return [
        *BUNDLES[settings.platform].write(files, assignment, out),
        f"Keep the job's time limit above {settings.seconds} seconds.",
        "The bundle holds the solutions and every test. Keep it from students.",
    ]


def _grader_source() -> dict[str, bytes]:
    package = _HERE.parent
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*.py"))
    }
