"""The Python API. Import its names from `grader`: no other module's names are a promise."""

from collections.abc import Iterable
from fractions import Fraction
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import GraderError as GraderError
from grader.errors import SpecError as SpecError
from grader.errors import UserError as UserError
from grader.grading.hand_in import grade_path
from grader.grading.planning import course_cache, plan_for, refuse_own_reference
from grader.language import loader
from grader.plan.model import Plan
from grader.reports.result import result
from grader.runner.runner import Runner
from grader.scoring.model import Grade as Grade
from grader.spec.course import Location, course_secrets, locate

if TYPE_CHECKING:
    from grader.handout.in_notebook import CheckResult


class Assignment:
    """A spec with its expected values, as they were when `load_assignment` made it."""

    def __init__(self, location: Location, plan: Plan) -> None:
        self._location = location
        self._plan = plan

    def __repr__(self) -> str:
        return f"<Assignment {self.name!r}>"

    @property
    def name(self) -> str:
        return self._plan.assignment.name

    @property
    def title(self) -> str:
        return self._plan.assignment.title

    @property
    def max_score(self) -> Fraction:
        """Without the bonus parts."""
        return self._plan.assignment.max_score

    @property
    def parts(self) -> tuple[str, ...]:
        """The ids of the parts, in the spec's order."""
        return tuple(part.id for part in self._plan.assignment.parts)

    def grade(
        self,
        submission: str | PathLike[str],
        *,
        parts: Iterable[str] | None = None,
        unconfined: bool = False,
    ) -> Grade:
        """Grade one folder, archive or file, as `grader check` does.

        Where this machine cannot confine the code, it runs only if `unconfined` is true.
        """
        ids = None if parts is None else [parts] if isinstance(parts, str) else list(parts)
        if ids == []:
            raise UserError("`parts` is empty. Name a part, or leave it out to grade them all.")
        refuse_own_reference(Path(submission), self._location)
        with Runner(course_secrets(self._location)) as runner:
            if runner.sandbox.level == "none" and not unconfined:
                raise UserError(
                    "This machine cannot confine students' code, which could then read and "
                    "change your files. Grade on Linux, or pass unconfined=True if you trust it."
                )
            return grade_path(self._plan, runner, Path(submission), ids)


def load_assignment(
    assignment: str | PathLike[str], *, course: str | PathLike[str] | None = None
) -> Assignment:
    """Read a spec, and run its reference for the expected values.

    `assignment` is a name under the course's specs/, or the path of a spec folder. By default
    the course is the current folder or one above it.
    """
    location = locate(fspath(assignment), None if course is None else Path(course))
    spec = loader.load_assignment(location)
    with Runner(course_secrets(location)) as runner:
        return Assignment(location, plan_for(location, spec, runner, course_cache(location)))


def check(*parts: str, folder: str | PathLike[str] = ".") -> "CheckResult":
    """Run a handout's public tests on the saved work, for these parts or for all.

    As a cell's last line, the result shows as the student's report.
    """
    from grader.handout.in_notebook import check_handout

    return check_handout(parts, Path(folder))


def result_of(grade: Grade) -> dict[str, Any]:
    """What `result.json` holds: plain data that the student may see."""
    return result(grade)
