import json
import subprocess
import sys

from grader.findings import Note
from grader.reports.result import result, result_json
from tests.reports.grades import COSTLY, FILE, LATE, WRONG, grade, part


def test_the_result_of_a_graded_hand_in():
    found = result(
        grade(
            part("average", WRONG, only=["many"], caused_by="total"),
            part("total", violations=(COSTLY,), python=2),
            notes=[Note("python2", "Graded as Python 2.", FILE)],
        )
    )
    average, total, _, essay, discount = found.pop("parts")
    assert found == {
        "format": 1,
        "id": "ada",
        "assignment": "shop",
        "status": "graded",
        "score": 12.5,
        "max_score": 20,
        "waiting": 2,
        "late": False,
        "reason": None,
        "would_earn": None,
        "comment": None,
        "confinement": "full",
        "deductions": [],
        "notes": [
            {"kind": "python2", "message": "Graded as Python 2.", "file": FILE, "line": None}
        ],
    }
    assert (average["score"], average["correct"], average["caused_by"]) == (4, False, "total")
    assert type(average["score"]) is int
    assert [test["verdict"] for test in average["tests"]] == ["passed", "failed", "passed"]
    assert average["tests"][1]["failure"]["call"] == "total([1, 2])"
    assert (total["score"], total["correct"], total["python"]) == (4.5, True, 2)
    assert [(each["kind"], each["points"]) for each in total["deductions"]] == [("design", 4.5)]
    assert total["violations"] == [
        {
            "rule": "forbid",
            "function": "total",
            "file": FILE,
            "line": 4,
            "message": "`sum` is not allowed.",
            "cost": 0.5,
        }
    ]
    assert (essay["score"], essay["correct"]) == (None, None)
    assert (discount["bonus"], discount["caused_by"]) == (True, None)


def test_an_error_has_no_score_and_a_rejection_says_what_was_lost():
    failed, late = result(grade(error="No room.")), result(grade(time=LATE))
    assert (failed["status"], failed["score"]) == ("error", None)
    assert [late[key] for key in ("status", "score", "would_earn")] == ["rejected", 0, 19]
    assert late["late"]


def test_the_file_holds_the_same_data():
    for graded in (grade(part("total", WRONG)), grade(error="No room.")):
        assert json.loads(result_json(graded)) == result(graded)


def test_a_bundle_needs_only_the_standard_library(pytestconfig):
    modules = "grader.reports.result, grader.reports.plain, grader.reports.student"
    command = [sys.executable, "-S", "-c", f"import {modules}"]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True)
