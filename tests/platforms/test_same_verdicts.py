"""One sample student, through every door."""

import json
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.slow

STUDENT = "hana_sprocket"


def by_id(verdicts):
    return {(part, "_".join(re.findall(r"\w+", test))): ok for part, test, ok in verdicts}


def from_result(path):
    result = json.loads(path.read_bytes())
    # Only `grade` and `check` list the tests of a bonus that was not tried, as this one was not.
    parts = [part for part in result["parts"] if not part["bonus"]]
    tests = ((part["id"], test) for part in parts for test in part["tests"])
    return result, by_id((id, test["name"], test["verdict"] == "passed") for id, test in tests)


def from_junit(path):
    return by_id(
        (case.get("classname").rpartition(".")[2], case.get("name"), not len(case))
        for case in ElementTree.parse(path).iter("testcase")
    )


def test_each_test_has_one_verdict_everywhere(
    repository, run_grader, tmp_path, gradescope, autolab, zip_of
):
    course, work = tmp_path / "course", repository / "submissions/hw6" / STUDENT
    for folder in ("specs/hw6", "reference/hw6"):
        shutil.copytree(repository / folder, course / folder)
    run_grader("grade", "hw6", work, "--out", "out", cwd=course, check=True)
    run_grader("check", "hw6", work, "--json", "check.json", cwd=course)
    options = [f"--grader-submission={work}", "--junitxml=pytest.xml"]
    subprocess.run([sys.executable, "-m", "pytest", "specs/hw6", *options], cwd=course)
    for platform in ("gradescope", "autolab"):
        run_grader("package", "hw6", "--for", platform, "--out", platform, cwd=course, check=True)
    gradescope.bundle = autolab.bundle = course
    files = {path.name: path.read_bytes() for path in work.glob("*.py")}
    results, scores = gradescope.grade(files), autolab.grade(zip_of(files))

    result, graded = from_result(course / f"out/students/{STUDENT}/result.json")
    assert set(graded.values()) == {True, False}
    rows = [row for name, row in gradescope.rows.items() if ": " in name]
    entries = {name: entry for name, entry in autolab.tests.items() if name != "Result"}
    others = {
        "check": from_result(course / "check.json")[1],
        "pytest": from_junit(course / "pytest.xml"),
        "gradescope": by_id((*r["name"].split(": ", 1), r["status"] == "passed") for r in rows),
        "autolab": by_id((*n.split(": ", 1), t["passed"]) for n, t in entries.items()),
    }
    for door, verdicts in others.items():
        assert {test: verdicts.get(test) for test in graded} == graded, door
    assert results["score"] == round(sum(scores.values()), 2) == result["score"]
