"""Makes the zip that a student hands in."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from grader.errors import UserError
from grader.files import write_file
from grader.handout.find import PLAN_PATH, Handout
from grader.handout.folder import walk
from grader.handout.readme import README, readme
from grader.handout.zip_labels import comment_of
from grader.intake import limits, names, tree
from grader.intake.handin import expected_files
from grader.intake.limits import Budget, Refusal
from grader.zipping import zipped

_PACKED = b"Made by grader pack"
# How the files of `grader check --json`, `--junit` and `--html` begin.
_REPORT = re.compile(
    rb'\{\s*"format": \d+,\s*"id":|<\?xml[^>]*>\s*<testsuites?\b'
    rb"|(?s:<!doctype html>.*default-src 'none'; base-uri 'none'; form-action 'none')"
)


@dataclass(frozen=True)
class Packed:
    files: tuple[str, ...]
    left_out: tuple[str, ...]  # each with its reason; litter goes unmentioned
    moved_aside: Path | None  # what had the zip's name before


def pack(handout: Handout, out: Path) -> Packed:
    if "zip" not in handout.plan.assignment.policy.accept:
        raise UserError(
            f"{handout.plan.assignment.title} is not handed in as a zip. "
            "Run `grader check`, then hand your work in as the course asks."
        )
    try:
        files, left_out = _gather(handout, names.tidy(out.name))
    except Refusal as refusal:
        raise UserError(str(refusal)) from None
    except OSError as error:
        raise UserError(
            f"Cannot read {error.filename or handout.root}: {error.strerror}. "
            "Close it or move it out of this folder, and pack again."
        ) from error
    # With the plan, the zip can be checked wherever it lies. Grading never looks at it.
    data = zipped(files | {PLAN_PATH: handout.stored}, _PACKED)
    moved_aside = _move_aside(out) if out.exists() and comment_of(out) != _PACKED else None
    write_file(out, data)
    return Packed(tuple(files), tuple(left_out), moved_aside)


def _gather(handout: Handout, zip_name: str) -> tuple[dict[str, bytes], list[str]]:
    assignment, materials = handout.plan.assignment, handout.plan.materials
    given = {*expected_files(assignment), *materials.starter, *materials.provided}
    top = tree.entry_at(handout.root)
    assert isinstance(top, tree.Folder)
    files, left_out, budget = {}, [], Budget()
    for path, entry in walk(top):
        if path not in given and (path == zip_name or _is_clutter(path)):
            continue
        if isinstance(entry, tree.RefusedEntry):
            raise Refusal(entry.refusal)
        assert isinstance(entry, tree.File)
        if path not in given and (reason := _why_not(entry)):
            left_out.append(f"{path} ({reason})")
            continue
        budget.count_kept(entry.size)
        files[path] = entry.read(entry.size)
    if files.get(README) == readme(handout.plan):
        del files[README]
    return files, left_out


def _is_clutter(path: str) -> bool:
    """Hidden files are settings, and sometimes passwords."""
    return any(step.startswith(".") for step in path.split("/")) or path.endswith((".pyc", "~"))


def _why_not(file: tree.File) -> str:
    limit = names.size_limit(file.name)
    if names.is_archive(file.name):
        return "an archive"
    if names.is_source(file.name):
        return ""
    if file.size > limit:
        return f"over {limit // limits.MB} MB"
    return "a report" if _REPORT.match(file.read(tree.HEAD_BYTES)) else ""


def _move_aside(out: Path) -> Path:
    """The downloaded handout has the same name as the zip to hand in."""
    spares = (out.with_stem(f"{out.stem}-earlier{n if n > 1 else ''}") for n in count(1))
    spare = next(path for path in spares if not path.exists())
    try:
        return out.rename(spare)
    except OSError as error:
        raise UserError(
            f"{out} is there already, and cannot be renamed: {error.strerror}. "
            "Close it, or choose another name with --out."
        ) from error
