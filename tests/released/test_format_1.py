"""What the release of format 1 stored still opens whole.

format-1.zip is a small course with its class, marks, reports and handout, as commit 6886200 wrote
them. It is never made anew.
"""

import csv
import json
import re
import shutil
import subprocess
import sys
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

SCORES = {"ada_quill": 11.5, "bo_fennel": 6.67, "cleo_marsh": 8}


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    return tmp_path


def results(course):
    files = course.glob("reports/hw/students/*/result.json")
    return {file.parent.name: json.loads(file.read_bytes()) for file in files}


def lost(old, new, path="result"):
    """Where `new` does not say what `old` said. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [at for key in old for at in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [at for pair in zip(old, new, strict=True) for at in lost(*pair, f"{path}[]")]
    return [] if old == new else [path]


def test_report_rebuilds_every_result_from_the_stored_findings(course, run_grader):
    stored = results(course)
    shutil.rmtree(course / "class")
    shutil.rmtree(course / "reports/hw/students")
    done = run_grader("report", "hw", cwd=course)
    assert done.returncode == 0, done.stderr
    assert stored.keys() == SCORES.keys()
    assert lost(stored, results(course)) == []
    assert "dev_thistle" in (course / "reports/hw/grades.csv").read_text("utf-8-sig")


def test_export_has_every_score(course, run_grader):
    done = run_grader("export", "hw", "--to", "autolab", "--sheet", "roster.csv", cwd=course)
    assert done.returncode == 0, done.stderr
    with open(course / "reports/hw/export/autolab.csv", encoding="utf-8") as file:
        totals = {row[0]: sum(float(cell or 0) for cell in row[1:]) for row in csv.reader(file)}
    assert totals == pytest.approx(
        {"ada@example.org": 11.5, "bo@example.org": 6.67, "cleo@example.org": 8}
    )


def test_review_shows_every_score_and_comment(course):
    command = [sys.executable, "-m", "grader", "review", "hw", "--no-browser"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
            browser.open(address).close()
            with browser.open(f"{address.partition('?')[0]}class") as response:
                text = response.read().decode()
        finally:
            server.terminate()
    assert {student["id"]: student["score"] for student in json.loads(text)["students"]} == SCORES
    for comment in ("Say what it returns.", "Show your work.", "Agreed in office hours."):
        assert comment in text


def test_the_spec_gives_the_same_scores_when_graded_again(course, run_grader):
    done = run_grader("grade", "hw", "class", "--no-cache", cwd=course)
    assert done.returncode == 0, done.stderr
    assert {id: result["score"] for id, result in results(course).items()} == SCORES


@pytest.mark.parametrize(
    ("student", "wrong", "broken_rules"),
    [
        ("ada_quill", [], []),
        ("bo_fennel", ["width"], ["abstract"]),
        ("cleo_marsh", ["mean"], ["forbid"]),
    ],
)
def test_check_runs_the_handouts_tests_and_rules(course, run_grader, student, wrong, broken_rules):
    folder = course / "unpacked"
    shutil.unpack_archive(course / "handout.zip", folder)
    shutil.copy(course / "class" / student / "shapes.py", folder)
    run_grader("check", "--json", course / "result.json", cwd=folder)
    parts = json.loads((course / "result.json").read_bytes())["parts"]
    assert sum(len(part["tests"]) for part in parts) == 7
    assert [part["id"] for part in parts if part["correct"] is False] == wrong
    assert [found["rule"] for part in parts for found in part["violations"]] == broken_rules
