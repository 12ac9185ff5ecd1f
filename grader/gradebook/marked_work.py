"""Ties the rows of the marks file to students, and to the work that staff saw."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace

from grader.errors import UserError
from grader.intake.ids import name_as_id
from grader.intake.model import Person
from grader.marks.file import MarksFile
from grader.marks.row import student_key
from grader.marks.sheet import MarkSheet
from grader.reports.folder import ReportFolder
from grader.scoring.marks import work_digest


def likely_ids(person: Person) -> list[str]:
    """What someone's ID could turn out to be, once they hand in."""
    email = person.email
    return [
        person.username,
        person.github,
        email,
        email.partition("@")[0],
        person.student_id,
        name_as_id(person.name),
    ]


def stamp_typed_marks(
    file: MarksFile, marks: MarkSheet, folder: ReportFolder, ids: Iterable[str]
) -> MarkSheet:
    """Note in each row that was typed by hand which work it is about, and give the marks."""
    unstamped = {entry.slot[0] for entry in marks.entries() if not entry.mark.work}
    findings = {}
    for id in ids:
        if student_key(id) in unstamped:
            with contextlib.suppress(UserError):
                judged = folder.load(id).judged
                if not judged.error:
                    findings[student_key(id)] = judged.findings
    if not findings:
        return marks
    try:
        with file.edit() as (sheet, changes):
            for entry in sheet.entries():
                seen = findings.get(entry.slot[0])
                if seen and not entry.mark.work:
                    mark = replace(entry.mark, work=work_digest(seen, entry.mark.part))
                    changes[entry.slot] = replace(entry, mark=mark)
        return file.read()
    except UserError:
        return marks  # a file that is read-only, or open in a spreadsheet, must not stop grading
