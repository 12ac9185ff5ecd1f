"""A job on Autolab: from the one file that was handed in to the score line."""

import io
import json
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from grader.errors import GraderError
from grader.intake import names, signatures, tree
from grader.intake.handin import HandIn, expected_files
from grader.intake.model import Receipt, Submission
from grader.intake.tree import DiskFile
from grader.platforms import feedback
from grader.platforms.feedback import Section
from grader.platforms.job import Finished, Job, run_job
from grader.platforms.model import Settings
from grader.reports.plain import one_line
from grader.scoring.points import display, number
from grader.spec.model import AssignmentSpec
from grader.systems.autolab import ARCHIVE, MAKEFILE

_NOT_HANDED_IN = (ARCHIVE, MAKEFILE, "Makefile")
# Autolab cuts the middle out of 1000 KiB, and gives up on 10,000 lines.
_TEXT_BYTES = 150_000
_HINT_BYTES = 400_000
_ROUNDING = Fraction(1, 100)
_NO_ROOM = "There is no room to show this. Fix the failures above first."


def main(bundle: Path, settings: Settings) -> None:
    folder = bundle.parent
    job = Job(bundle, settings.seconds, partial(_read, folder), [folder], [folder / ARCHIVE])
    try:
        # Students see all output, and a `print` in support.py may quote a secret test.
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            output = _output(run_job(job))
    except Exception as error:  # and so may its message
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        sys.exit(f"For staff: {type(error).__name__} in {frame.name} ({place}).")
    sys.stdout.buffer.write(output.encode("utf-8", "backslashreplace"))


def json_line(value: object) -> str:
    """Autolab quotes any word before a colon, even inside a string, so no string shows one."""
    marked = json.dumps(value, separators=(", ", "\0"))  # a null in a string comes out escaped
    return marked.replace(":", "\\u003a").replace("\0", ": ")


def _read(folder: Path, assignment: AssignmentSpec) -> Submission:
    """Staff chose the upload's name, so it is read under one that says only what its bytes do."""
    expected = expected_files(assignment)
    path = _find_upload(folder)
    upload = DiskFile("", path.stat().st_size, str(path))
    head = upload.read(tree.HEAD_BYTES)
    receipt = Receipt("submission", system="autolab", form="file")
    if not head:
        return Submission(replace(receipt, refusal="The file is empty. Hand in your work again."))
    if signatures.packing("", head):
        name = "The hand-in"
    else:
        one_file = len({problem.files for problem in assignment.problems}) == 1
        name = expected[0].rpartition("/")[2] if one_file else "hand-in.py"
    submission = HandIn(receipt, (replace(upload, name=name),), ((name, ""),), expected).open()
    if head.startswith(signatures.GZIP):
        # Autolab packs a GitHub repository this way, and the student has no say in that.
        return replace(submission, receipt=replace(submission.receipt, form="folder"))
    return submission


def _find_upload(folder: Path) -> Path:
    files = [
        path for path in folder.iterdir() if path.is_file() and path.name not in _NOT_HANDED_IN
    ]
    if len(files) > 1:  # a site may add files of its own
        files = [path for path in files if _looks_like_work(path)]
    if len(files) != 1:
        raise GraderError(f"Cannot tell which file in {folder} is the hand-in.")
    return files[0]


def _looks_like_work(path: Path) -> bool:
    with path.open("rb") as file:
        packed = signatures.packing("", file.read(tree.HEAD_BYTES))
    return bool(packed) or names.is_source(path.name) or names.is_archive(path.name)


def _output(finished: Finished) -> str:
    sections = list(feedback.sections(finished.grade))
    notes = feedback.notes(finished.grade)
    earned = sum((section.points for section in sections), Fraction())
    most = sum((each.part.points for each in sections if not each.part.bonus), Fraction())
    paragraphs = [
        one_line(finished.grade.title),
        "\n".join(f"- {note}" for note in notes),
        *_rationed(map(_text, sections), _TEXT_BYTES),
        f"Score from the tests: {display(earned)} / {display(most)}",
        f"Confinement: {finished.confinement}",
    ]
    scores = {section.part.id: number(section.points) for section in sections}
    last_lines = f"{json_line(_formatted(sections, notes))}\n{json_line({'scores': scores})}\n"
    return "\n\n".join([*filter(None, paragraphs), last_lines])


def _title(section: Section) -> str:
    return f"{section.heading}: {display(section.points)} / {display(section.part.points)}"


def _text(section: Section) -> str:
    lead = [f"{one_line(o.name)}\n{o.detail}" for o in section.outcomes if o.name == section.lead]
    body = "\n\n".join([section.account, *lead])
    return "\n".join([_title(section), *(f"    {line}".rstrip() for line in body.split("\n"))])


def _formatted(sections: Sequence[Section], notes: Sequence[str]) -> dict[str, Any]:
    """Autolab draws a stage as a table only if all its entries are objects, or none is."""
    stages: dict[str, dict[str, Any]] = {}
    if notes:
        stages["Notes"] = {f"Note {count}": note for count, note in enumerate(notes, 1)}
    texts = []
    for section in sections:
        texts += [section.account, *(outcome.detail for outcome in section.outcomes)]
    hints = _rationed(texts, _HINT_BYTES)
    for section in sections:
        in_full = section.part.points - section.points < _ROUNDING and not section.lead
        stage = stages[_title(section)] = {"Result": _row(in_full, next(hints))}
        for outcome in section.outcomes:
            name = f"{section.part.id}: {outcome.name}"
            stage[name] = _row(outcome.state == "passed", next(hints))
    ordered = {name: {"_order": list(stage), **stage} for name, stage in stages.items()}
    return {"_presentation": "semantic", "stages": list(stages), **ordered}


def _row(passed: bool, hint: str) -> dict[str, object]:
    """Autolab runs a hint's lines together, so a dot is put between them."""
    lines = [line.strip() for line in hint.split("\n") if line.strip()]
    return {"passed": passed, "hint": " · ".join(lines)} if lines else {"passed": passed}


def _rationed(texts: Iterable[str], room: int) -> Iterator[str]:
    for text in texts:
        # A line is charged for, so that the number of lines is bounded too.
        room -= len(json_line(text)) + 20 * text.count("\n")
        yield text if room >= 0 or not text else _NO_ROOM
