"""The path of docs/instructors.md, with the real commands, on a copy of the sample course."""

import contextlib
import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).parents[2]
GRADER = [sys.executable, "-m", "grader"]
QUESTIONS = ["mystery1A", "mystery1B", "mystery1C", "mystery2A", "mystery2B"]
GRADEBOOK = """\
Student,ID,SIS Login ID,Section,Homework 6 (66)
Points Possible,,,,100.00
"Quill, Ada",1,ada_quill,A,
"Thistle, Dev",2,dev_thistle,A,
"Pebble, Gus",3,gus_pebble,A,
"Idle, Kit",4,kit_idle,A,
"Absent, Zed",5,zed_absent,A,40.00
"""


def grader(course, *arguments):
    done = subprocess.run(
        [*GRADER, *arguments, "--course", course], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done


@contextlib.contextmanager
def reviewing(course):
    """Gives the page's address, and ends as abruptly as a crash would."""
    command = [*GRADER, "review", "hw6", "--no-browser", "--course", course]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server.stdout.readline().removeprefix("Open ").strip()
        finally:
            server.kill()


def mark_everything(page):
    """Full points for each answer, but 1 for the first question's."""
    for question in QUESTIONS:
        page.locator("#progress", has_text=question).wait_for()
        digit = "1" if question == QUESTIONS[0] else "2"
        page.keyboard.type(digit * page.locator("#strip button").count() + "n")
    page.locator("#finished", has_text="Nothing is left to mark").wait_for()


def override(page, student, part, points, reason):
    page.click("#show-students")
    page.get_by_role("button", name=student).click()
    page.get_by_role("button", name=f"Override {part}").click()
    page.get_by_label("New score").fill(points)
    page.get_by_label("Reason").fill(reason)
    page.keyboard.press("Enter")
    page.locator("#status", has_text="Saved: Override").wait_for()


def column(path, key, value):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row[value] for row in csv.DictReader(file)}


def test_grade_mark_override_regrade_and_export(tmp_path, page):
    for folder in ("specs", "reference", "submissions"):
        shutil.copytree(REPOSITORY / folder / "hw6", tmp_path / folder / "hw6")
    out, handins = tmp_path / "reports" / "hw6", tmp_path / "submissions" / "hw6"
    grader(tmp_path, "grade", "hw6", handins)
    assert column(out / "grades.csv", "id", "waiting")["ada_quill"] == "10"

    with reviewing(tmp_path) as address:
        page.goto(address)
        mark_everything(page)
        override(page, "gus_pebble", "mastermindScore", "28", "The upload renamed it.")
    marked = column(out / "grades.csv", "id", "score")
    assert set(column(out / "grades.csv", "id", "waiting").values()) == {""}

    shutil.rmtree(out)
    grader(tmp_path, "grade", "hw6", handins)
    assert column(out / "grades.csv", "id", "score") == marked
    result = json.loads((out / "students" / "gus_pebble" / "result.json").read_bytes())
    assert result["parts"][1]["comment"] == "The upload renamed it."

    sheet = tmp_path / "gradebook.csv"
    sheet.write_text(GRADEBOOK, encoding="utf-8")
    exported = grader(tmp_path, "export", "hw6", "--to", "canvas", "--sheet", sheet)
    assert column(out / "export" / "canvas.csv", "Student", "Homework 6 (66)") == {
        "Points Possible": "100.00",
        "Quill, Ada": "104",  # 90 for code, 5 bonus, 9 for answers
        "Thistle, Dev": "84",  # 75 for code, 9 for answers
        "Pebble, Gus": "65.5",  # 7.5, then 28 in place of 15, and 30
        "Idle, Kit": "0",
        "Absent, Zed": "40.00",
    }
    assert "ada_quill has 104" in exported.stderr
    assert "waiting" not in exported.stderr
