"""Autolab: its download, its grade import and its autograder bundle.

A download's entry is `EMAIL_VERSION_NAME`, where NAME is the assessment's and not the student's.
"""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.errors import UserError
from grader.export.model import Export, ExportRequest
from grader.export.people import on_sheet, without_sheet
from grader.files import write_file
from grader.intake.model import Person
from grader.intake.roster import listed_in
from grader.intake.tree import Entry, Folder
from grader.scoring.model import Grade
from grader.scoring.points import display, rounded_to_add_up
from grader.spec.model import AssignmentSpec
from grader.systems.download import DownloadContext, DownloadPiece, Owner
from grader.systems.entry_scripts import APOLOGY, script
from grader.systems.model import BundleFormat, CourseSystem, DownloadFormat
from grader.tables import as_text, format_table

ARCHIVE = "autograde.tar"
MAKEFILE = "autograde-Makefile"
# A score line must name a problem. Naming only this one leaves the real ones without a score.
FAULT_PROBLEM = "grader-fault"

_EMAIL = r"(?P<email>[^@\s]+@[^@\s_]+)"
_USUAL = re.compile(rf"{_EMAIL}_(?P<version>\d{{1,6}})_(?P<name>.+)")
# Autolab places the email by counting underscores from the right, so one in NAME displaces it.
_DISPLACED = re.compile(rf"(?P<version>\d{{1,6}})_{_EMAIL}_(?P<name>.+)")
# A hand-in stored before April 2023 starts with the email, and has it put in again.
_REPEATED_EMAIL = re.compile(rf"\A{_EMAIL}(?P<between>_(?:.*_)?)(?P=email)_")


def read_download(entries: Sequence[Entry], context: DownloadContext) -> list[DownloadPiece]:
    named = [(entry, _email_once(entry.name)) for entry in entries if "@" in entry.name]
    # A name can fit both patterns, but the whole download follows one.
    patterns = sorted(
        (_DISPLACED, _USUAL),
        key=lambda pattern: sum(not pattern.fullmatch(name) for _, name in named),
    )
    pieces = []
    for entry, name in named:
        if match := patterns[0].fullmatch(name) or patterns[1].fullmatch(name):
            pieces.append(_piece(entry, match))
    return pieces


def _email_once(name: str) -> str:
    return _REPEATED_EMAIL.sub(r"\g<email>\g<between>", name)


def _piece(entry: Entry, match: re.Match[str]) -> DownloadPiece:
    email = match["email"]
    return DownloadPiece(
        Owner((email.partition("@")[0], email), (Person(email=email),)),
        entry.name,
        (replace(entry, name=match["name"]),),
        version=int(match["version"]),
        given_name="",
        unpacked=isinstance(entry, Folder),
    )


def export(request: ExportRequest) -> Export:
    """No header, and a cell for each problem. An empty cell changes nothing."""
    if request.sheet:
        recipients = on_sheet(request, listed_in(request.sheet))
    else:
        recipients = without_sheet(request)
    others = [FAULT_PROBLEM] if request.fault_problem else []
    rows = []
    for recipient in recipients:
        email, grade = recipient.person.email or recipient.person.username, recipient.grade
        if "@" not in email:
            request.warnings.add(
                "No email is known, so not exported; give the roster as --sheet", grade.id
            )
            continue
        _warn_about(grade, request)
        unchanged = [""] * (len(others) + 1)  # the last cell is the grade's type
        rows.append([as_text(email), *_part_cells(grade), *unchanged])
    problems = ", ".join([*(part.id for part in request.assignment.parts), *others])
    return Export(
        format_table(rows, newline="\n").encode("utf-8", "replace"),
        len(rows),
        f"Autolab's upload page must list exactly these problems, in this order: {problems}.",
    )


def _warn_about(grade: Grade, request: ExportRequest) -> None:
    warnings = request.warnings
    warnings.about(grade)
    if grade.status == "graded" and grade.deductions:
        warnings.add(
            "A deduction from the total is spread over the parts. "
            "If it is for lateness, see that Autolab does not take it again",
            grade.id,
        )
    if grade.score and grade.score > grade.max_score:
        warnings.add(f"Above the maximum of {display(grade.max_score)}, by a bonus", grade.id)


def _part_cells(grade: Grade) -> Iterator[str]:
    """The parts' scores, scaled and rounded so that they add up to the grade's own."""
    total = sum((graded.score for graded in grade.parts if graded.score), Fraction(0))
    kept = grade.score / total if grade.score else Fraction(0)
    cells = rounded_to_add_up((graded.score or 0) * kept for graded in grade.parts)
    unscored = "0" if grade.status == "rejected" else ""
    for graded, cell in zip(grade.parts, cells, strict=True):
        yield unscored if graded.score is None else display(cell)


def write_bundle(files: dict[str, bytes], assignment: AssignmentSpec, out: Path) -> list[str]:
    if out.is_file():
        raise UserError(f"{out} is a file. Autolab needs two files, so give --out a folder.")
    unfinished = json.dumps({"scores": {FAULT_PROBLEM: 0}})
    makefile = script(MAKEFILE).replace(b"@UNFINISHED@", unfinished.encode())
    write_file(out / ARCHIVE, _tar(files))
    write_file(out / MAKEFILE, makefile.replace(b"@APOLOGY@", APOLOGY.encode()))
    return [
        f"Wrote {ARCHIVE} and {MAKEFILE} in {out}. Upload both to Autolab.",
        "Choose an image that has Python 3.10 or later. Autolab's stock image has no Python, and "
        "a job cannot install one. Your site's administrator can build an image from Ubuntu 22.04 "
        "or later, with the packages python3 and make.",
        "Create these problems, with exactly these names and maxima:",
        *_problem_lines(assignment),
    ]


def _problem_lines(assignment: AssignmentSpec) -> list[str]:
    problems = []
    for part in assignment.parts:
        remarks = ["marked by hand"] if part.manual else []
        if part.bonus:
            remarks.append("bonus: make it optional")
        problems.append((part.id, display(part.points), "  ".join(remarks)))
    problems.append((FAULT_PROBLEM, "0", "scored only if the grader fails"))
    width = max(len(name) for name, _, _ in problems)
    return [f"  {name:<{width}} {most:>5}  {remark}".rstrip() for name, most, remark in problems]


def _tar(files: dict[str, bytes]) -> bytes:
    import tarfile

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


SYSTEM = CourseSystem(
    "autolab",
    DownloadFormat(read_download),
    export,
    BundleFormat(write_bundle, default_seconds=160, can_hide_tests=False),  # of Autolab's 180
)
