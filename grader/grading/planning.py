"""From an assignment's place in a course to its plan."""

from pathlib import Path

from grader.errors import UserError
from grader.grading.cache import CACHE_FOLDER, Cache
from grader.plan.build import build_plan
from grader.plan.model import Plan
from grader.runner.runner import Runner
from grader.spec.course import Location, load_materials
from grader.spec.model import Assignment


def course_cache(location: Location, *, enabled: bool = True) -> Cache:
    return Cache(location.course / CACHE_FOLDER / location.name if enabled else None)


def course_secrets(location: Location) -> list[Path]:
    """What student code must not be able to read."""
    return [location.spec, location.reference, location.course / CACHE_FOLDER]


def plan_for(location: Location, assignment: Assignment, runner: Runner, cache: Cache) -> Plan:
    return build_plan(assignment, load_materials(location), runner, cache.plan)


def refuse_own_reference(submission: Path, location: Location) -> None:
    """In a folder that holds the course, the reference would be taken for the student's work."""
    if submission.resolve() in location.reference.resolve().parents:
        raise UserError(
            f"{submission} holds the reference solutions, which would be graded as the hand-in. "
            "Name the folder that holds only the student's work."
        )
