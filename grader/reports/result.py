"""A grade as the data of `result.json`, which a student may see. `docs/reports.md` lists it."""

import json
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from grader.findings import Failure, Findings, PartFindings, TestFindings, Violation
from grader.reports.reproduction_script import script
from grader.reports.view.model import DeductionView
from grader.reports.view.totals import part_deductions, total_deductions
from grader.reports.visibility import student_view
from grader.scoring.model import Grade, PartGrade
from grader.scoring.points import number
from grader.source.cells import cell_and_line, has_cells

FORMAT = 1


def result(grade: Grade) -> dict[str, Any]:
    grade = student_view(grade)
    findings = grade.judged.findings
    notes: list[dict[str, Any]] = [
        {"kind": "hand-in", "message": note, "file": None, "line": None}
        for note in grade.judged.receipt.notes
    ]
    notes += [
        {
            "kind": note.kind,
            "message": note.message,
            "file": note.file or None,
            "line": note.line or None,
        }
        for note in findings.notes
    ]
    fields = {
        "format": FORMAT,
        "id": grade.id,
        "assignment": grade.assignment,
        "status": grade.status,
        "score": _points(grade.score),
        "max_score": number(grade.max_score),
        "waiting": number(grade.waiting),
        "late": grade.late,
        "reason": grade.reason or None,
        "would_earn": _points(grade.would_earn),
        "comment": grade.comment or None,
        "confinement": findings.confinement or None,
        "deductions": list(map(_deduction, total_deductions(grade))),
        "notes": notes,
        "parts": [_part(graded, findings) for graded in grade.parts],
    }
    notebooks = {path: text for path, text in findings.sources.items() if has_cells(text)}
    if notebooks:
        _count_by_cells(fields, notebooks)
    return fields


def _count_by_cells(data: object, notebooks: dict[str, str]) -> None:
    """Give every place in a notebook its `cell`, and count its `line` within that."""
    if isinstance(data, dict):
        if data.get("line") and data.get("file") in notebooks:
            place = cell_and_line(notebooks[data["file"]], data["line"])
            data["cell"], data["line"] = place or (1, 1)
        data = list(data.values())
    for inner in data if isinstance(data, list) else ():
        _count_by_cells(inner, notebooks)


def result_json(grade: Grade) -> str:
    """The text of `result.json`: ASCII, with a line for each field and each part."""
    # Not `indent`, which takes Python's JSON encoder off its fast path.
    fields = result(grade)
    parts = ",".join(f"\n    {json.dumps(part)}" for part in fields.pop("parts"))
    lines = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in fields.items())
    return f'{{\n{lines}  "parts": [{parts}\n  ]\n}}\n'


def _points(points: Fraction | None) -> int | float | None:
    return None if points is None else number(points)


def _part(graded: PartGrade, hand_in: Findings) -> dict[str, Any]:
    findings = graded.findings
    return {
        "id": graded.part.id,
        "score": _points(graded.score),
        "max_score": number(graded.part.points),
        "bonus": graded.part.bonus,
        "correct": None if graded.part.manual else findings.correct,
        "caused_by": findings.caused_by or None,
        "file": findings.file or None,
        "python": findings.python,
        "comment": graded.comment or None,
        "deductions": list(map(_deduction, part_deductions(graded))),
        "violations": list(map(_violation, findings.violations)),
        "tests": [_test(test, findings, hand_in) for test in findings.tests],
    }


def _deduction(deduction: DeductionView) -> dict[str, Any]:
    return {"kind": deduction.kind, "points": number(deduction.points), "reason": deduction.reason}


def _violation(violation: Violation) -> dict[str, Any]:
    faults = [asdict(fault) for fault in violation.faults]
    return {
        "rule": violation.rule,
        "function": violation.function,
        "file": violation.file,
        "line": violation.line,
        "message": violation.message,
        "cost": float(violation.cost),
        **({"faults": faults} if faults else {}),
    }


def _test(test: TestFindings, part: PartFindings, hand_in: Findings) -> dict[str, Any]:
    return {
        "name": test.name,
        "show": test.show,
        "verdict": test.verdict,
        "followed_through": test.followed_through,
        "hint": test.hint if test.hint and test.verdict == "failed" else None,
        "failure": _failure(test.failure, part, hand_in) if test.failure else None,
    }


def _failure(failure: Failure, part: PartFindings, hand_in: Findings) -> dict[str, Any]:
    # Through JSON, so that the failure's tuples become the lists that a reader will get.
    fields: dict[str, Any] = json.loads(json.dumps(failure, default=vars))
    if fields["terminal"] is None:
        del fields["terminal"]
    return fields | {"script": script(failure, part, hand_in)}
