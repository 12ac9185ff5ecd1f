"""From an assignment's place in a course to its plan."""

import hashlib
from pathlib import Path

from grader.errors import GraderError, UserError
from grader.grading.cache import Cache
from grader.identity import code_digest
from grader.plan.model import Plan, digest_of
from grader.planner.build import build_plan
from grader.runner.runner import Runner
from grader.spec.course import CACHE_FOLDER, Location, files_in, load_materials, shown
from grader.spec.model import AssignmentSpec


def course_cache(location: Location, *, enabled: bool = True) -> Cache:
    return Cache(location.course / CACHE_FOLDER / location.name if enabled else None)


def assignment_for(location: Location, cache: Cache) -> AssignmentSpec:
    """Reading YAML takes longer than judging a small hand-in, so an unchanged spec is not read."""

    def load() -> AssignmentSpec:
        from grader.language.loader import load_assignment

        return load_assignment(location)

    try:
        files = {
            name: hashlib.sha256(path.read_bytes()).digest()
            for name, path in files_in(location.spec, without="provided").items()
        }
    except OSError:
        return load()  # which says what cannot be read
    folders = location.reference, location.spec / "provided"
    names = [sorted(path.name for path in folder.glob("*")) for folder in folders]
    digest = digest_of(sorted(files.items()), names, shown(location.spec), code_digest())
    return cache.assignment(digest, load)


def plan_for(location: Location, assignment: AssignmentSpec, runner: Runner, cache: Cache) -> Plan:
    materials = load_materials(location)
    try:
        return build_plan(assignment, materials, runner, cache.plan)
    except GraderError:  # a lost process, say, which a second try will not meet
        with Runner(runner.hidden) as another:
            return build_plan(assignment, materials, another, cache.plan)


def cases_digest(plan: Plan) -> str:
    """Data files and packages can change the cases and their answers under an unchanged spec."""
    digest = hashlib.sha256(repr(sorted(plan.files_read)).encode())
    for problem in plan.problems.values():
        for part in problem.parts.values():
            for planned in (*part.tests, *part.for_rules.values()):
                for case in planned.cases:
                    digest.update(repr((case.variables, case.typed, case.expected)).encode())
                    digest.update((case.given + case.holds).encode())
    return digest.hexdigest()[:32]


def refuse_own_reference(submission: Path, location: Location) -> None:
    """In a folder that holds the course, the reference would be taken for the student's work."""
    if submission.resolve() in location.reference.resolve().parents:
        raise UserError(
            f"{submission} holds the reference solutions, which would be graded as the hand-in. "
            "Name the folder that holds only the student's work."
        )
