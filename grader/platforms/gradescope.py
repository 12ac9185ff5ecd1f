"""A job on Gradescope: from `submission/` to `results/results.json`."""

import json
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from grader import __version__
from grader.files import write_file
from grader.intake import tree
from grader.intake.handin import HandIn, expected_files
from grader.intake.model import Receipt, Submission
from grader.platforms import feedback
from grader.platforms.feedback import Section
from grader.platforms.job import Finished, Job, run_job
from grader.platforms.model import Settings, Visibility
from grader.scoring.points import number
from grader.spec.model import AssignmentSpec

_DEFAULT_MEGABYTES = 768


def main(bundle: Path, settings: Settings) -> None:
    began, root = time.monotonic(), bundle.parent
    submission, results = root / "submission", root / "results"
    finished = run_job(
        Job(
            bundle,
            settings.seconds,
            partial(_read, submission),
            hidden=[bundle, submission, results],
            megabytes=_DEFAULT_MEGABYTES,
        )
    )
    print(f"Confinement: {finished.confinement}", *finished.shortfalls, sep="\n")
    document = _results(finished, settings.reveal)
    document["execution_time"] = round(time.monotonic() - began)
    write_file(results / "results.json", json.dumps(document, indent=1))


def _read(folder: Path, assignment: AssignmentSpec) -> Submission:
    receipt = Receipt("submission", system="gradescope")
    return HandIn(receipt, (tree.entry_at(folder),), expected=expected_files(assignment)).open()


def _results(finished: Finished, reveal: Visibility) -> dict[str, Any]:
    grade = finished.grade
    assert grade.score is not None
    return {
        "score": number(grade.score),
        "output": "\n".join(feedback.notes(grade)),
        "output_format": "text",  # the default would read a student's text as HTML
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"grader": __version__, "confinement": finished.confinement},
        "tests": [row for section in feedback.sections(grade) for row in _rows(section, reveal)],
    }


def _rows(section: Section, reveal: Visibility) -> Iterator[dict[str, Any]]:
    """The part's points on one row, since deductions apply to it whole. Then its tests."""
    part = section.part
    heading = {
        "name": section.heading,
        "score": number(section.points),
        "max_score": 0 if part.bonus else number(part.points),
        "output": section.account,
        "visibility": "visible" if all(map(section.is_public, section.outcomes)) else reveal,
    }
    yield (heading | {"status": "failed"}) if section.lead else heading
    for outcome in section.outcomes:
        yield {
            "name": f"{part.id}: {outcome.name}",
            "status": outcome.state,
            "output": outcome.detail,
            "visibility": "visible" if section.is_public(outcome) else reveal,
        }
