"""Works out what `grader check` is to check, and against what.

A handout's `check`s run unconfined, and a student can edit them. So wherever a course is in reach,
a `.grader` in the hand-in may say which assignment it is, but never how it is judged.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.handout.find import FOLDER, Handout, handout_around, handout_within
from grader.spec.course import ASSIGNMENT_FILE, Location, assignments, find_course, locate


@dataclass(frozen=True)
class Target:
    tests: Handout | Location
    path: Path


def find_target(first: str | None, second: Path | None, course: Path | None) -> Target:
    """`first` and `second` are the command's arguments, and `course` its option."""
    here = None if course else handout_around(Path.cwd())
    reach = course or _course_around()
    name, path = first, second
    if first and not second and _is_path(first, here, reach):
        name, path = None, Path(first)
    default = here.root if here else Path()

    if name and (course or _is_assignment(name, reach) or (reach and not here)):
        return Target(locate(name, reach), path or default)
    if reach and not here:
        return Target(locate(_implied(reach, path), reach), path or default)
    handout = _handout_for(path, here)
    if handout is None:
        if name and second:
            return Target(locate(name), second)  # which says why there is none
        raise UserError(
            f"No assignment found for {path or Path.cwd()}. Go to the folder where you unpacked "
            f"the handout, which has a hidden {FOLDER} folder, and run `grader check` there. "
            "If you moved your files, move them back. Staff: name the course with --course DIR."
        )
    if name and not _is_called(handout, name):
        raise UserError(
            f"This handout is for {handout.plan.assignment.name}, not {name}. "
            "Leave the name out, or go to the other handout's folder."
        )
    return Target(handout, path or default)


def _course_around() -> Path | None:
    try:
        course = find_course(Path.cwd())
    except UserError:
        return None
    return course if assignments(course) else None


def _is_assignment(word: str, course: Path | None) -> bool:
    is_spec = Path(word).name == ASSIGNMENT_FILE or os.path.isfile(Path(word, ASSIGNMENT_FILE))
    return is_spec or (course is not None and word in assignments(course))


def _is_path(word: str, here: Handout | None, course: Path | None) -> bool:
    if _is_assignment(word, course):
        return False
    if os.path.lexists(word):
        return True
    if here and word in (part.id for part in here.plan.assignment.parts):
        raise UserError(f"{word} is a part. To check only that, run: grader check --part {word}")
    return not _is_called(here, word) if here else bool(Path(word).suffix)


def _is_called(handout: Handout, name: str) -> bool:
    assignment = handout.plan.assignment
    return name.casefold() in (assignment.name.casefold(), assignment.archive[:-4].casefold())


def _handout_for(path: Path | None, here: Handout | None) -> Handout | None:
    if path is None:
        return here
    if here and not os.path.isdir(path):
        return here
    return handout_within(path) or handout_around(path) or here


def _implied(course: Path, path: Path | None) -> str:
    """The assignment, when the command names none."""
    known = assignments(course)
    if len(known) == 1:
        return known[0]
    if not known:
        raise UserError(f"{course} has no assignments. Give --course the folder that holds specs/.")
    handout = _handout_for(path, None)
    if handout and handout.plan.assignment.name in known:
        return handout.plan.assignment.name
    raise UserError(
        f"This course has several assignments: {', '.join(known)}. "
        f"Name one, as in: grader check {known[0]} {path or 'PATH'}"
    )
