"""Reads a folder, tries the spec that comes of it, and only then writes it into a course."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import Fault, Place, SpecError, UserError
from grader.files import write_file
from grader.importing.draft import Draft, ImportedFolder
from grader.importing.readers import READERS
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.kinds.suite.pytest_test import PytestTest
from grader.language.loader import load_assignment
from grader.plan.model import Plan
from grader.planner.build import build_plan
from grader.runner.runner import Runner
from grader.spec.course import load_materials, locate, on_disk, shown

_GITIGNORE = Path(__file__).parents[1] / "template" / ".gitignore.in"  # that of `grader new`
_MOST_LISTED = 8
_NEVER_MISSED = re.compile(r"^\.meta/|(^|/)__init__\.py$")


@dataclass(frozen=True)
class Imported:
    plan: Plan
    remarks: list[str]  # on what was decided
    left_behind: list[str]


def import_folder(path: Path, course: Path, name: str, runner: Runner) -> Imported:
    """Nothing is written unless the spec can be planned."""
    for taken in (course / "specs" / name, course / "reference" / name):
        if os.path.lexists(taken):
            raise UserError(f"{shown(taken)} is there already. Give another name with --name.")
    folder = ImportedFolder(path)
    draft = next(filter(None, (read(folder) for read in READERS)), None)
    if draft is None or not draft.problems:
        raise UserError(
            f"{shown(path)} has no tests that can be imported. It needs a solution or a starter "
            "in Python, with pytest, unittest, OK or Otter files or with doctests, "
            "or a notebook with the tests of Otter or nbgrader."
            + "".join(f"\nLeft out: {note}" for note in (_notes(draft) if draft else ()))
        )
    remarks = []
    try:
        plan = _planned(draft, folder, name, runner)
    except SpecError as failure:
        if not draft.unsure:
            raise
        draft, plan, remark = _without_reference(draft, folder, name, runner, failure)
        remarks.append(remark)
    else:
        if draft.unsure and draft.starter:
            remarks.append(
                "The starter is the solution with the tested functions emptied. "
                "Read it before you hand it out."
            )
    for file, data in draft.files(name).items():
        write_file(course / on_disk(file), data)
    remarks += _keep_reports_out_of_git(course)
    return Imported(plan, remarks, [*_notes(draft), *_skipped(plan), *_unused(folder)])


def _keep_reports_out_of_git(course: Path) -> list[str]:
    """Gives what to tell the author. A .gitignore of their own is never changed."""
    path = course / ".gitignore"
    if not os.path.lexists(path):
        write_file(path, _GITIGNORE.read_bytes())
        return [f"Made {shown(path)}, which keeps students' reports out of git."]
    with suppress(OSError):
        if b"reports" not in path.read_bytes():
            return [f"Add `/reports/` to {shown(path)}, to keep students' reports out of git."]
    return []


def _without_reference(
    draft: Draft, folder: ImportedFolder, name: str, runner: Runner, failure: SpecError
) -> tuple[Draft, Plan, str]:
    """The folder's code fails some test. Unless it passes most, it is a starter."""
    work, files = draft.reference, ", ".join(draft.problems)
    as_starter = replace(draft, reference={}, starter=work)
    plan = _planned(as_starter, folder, name, runner)
    with Judge(plan, runner, brief=True) as judge:
        parts = judge.judge(Submission(Receipt("author"), work)).parts
    verdicts = [test.earns for part in parts for test in part.tests]
    passes = f"{files} passes {sum(verdicts)} of the {len(verdicts)} tests"
    if 2 * sum(verdicts) <= len(verdicts):
        return as_starter, plan, f"{passes}, so it is the starter. There is no reference."
    remark = (
        f"{passes}, so it is neither a solution nor a starter, and was left out. "
        f"Mend it or the test, and put it in reference/{name}.\n  {failure.faults[0]}"
    )
    without = replace(draft, reference={})
    return without, _planned(without, folder, name, runner), remark


def _planned(draft: Draft, folder: ImportedFolder, name: str, runner: Runner) -> Plan:
    with _trial_course(draft, name) as course:
        location = locate(name, course)
        try:
            return build_plan(load_assignment(location), load_materials(location), runner)
        except SpecError as error:
            faults = [_at_source(fault, location.spec, folder) for fault in error.faults]
            raise SpecError(faults) from None


@contextmanager
def _trial_course(draft: Draft, name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="grader-import-") as course:
        for file, data in draft.files(name).items():
            write_file(Path(course) / on_disk(file), data)
        yield Path(course)


def _at_source(fault: Fault, spec: Path, folder: ImportedFolder) -> Fault:
    """The trial's files are gone by the time that the author reads of them."""
    within = Path(os.path.relpath(fault.place.file, spec)).as_posix().removeprefix("starter/")
    if within in folder.names:
        return Fault(Place(shown(folder.path / within), fault.place.line), fault.cause)
    return Fault(Place(shown(folder.path), 1), fault.cause)


def _notes(draft: Draft) -> Iterator[str]:
    yield from draft.notes
    for what, counts in draft.cases_left_out.items():
        yield f"{what}: {sum(counts.values())}, in {_few(tuple(counts))}."


def _skipped(plan: Plan) -> Iterator[str]:
    for problem in plan.problems.values():
        for id, part in problem.parts.items():
            first = part.tests[0].test
            if isinstance(first, PytestTest) and first.left_out:
                yield f"Tests of {id} that are skipped, or meant to fail: {_few(first.left_out)}."


def _unused(folder: ImportedFolder) -> Iterator[str]:
    names = [name for name in folder.names if name not in folder.taken]
    if names := [name for name in names if not _NEVER_MISSED.search(name)]:
        outermost = dict.fromkeys(re.sub(r"/.*/.*", "/...", name) for name in names)
        yield f"Files that no test names: {_few(tuple(outermost))}."


def _few(names: tuple[str, ...]) -> str:
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
