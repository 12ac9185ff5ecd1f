"""`grader new` and `grader verify`, as a user runs them."""

import json
import shutil
from xml.etree import ElementTree

import pytest


@pytest.fixture(scope="module")
def made(tmp_path_factory, run_grader):
    folder = tmp_path_factory.mktemp("new") / "my course"
    run = run_grader("new", folder)
    assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture
def course(made, tmp_path):
    return shutil.copytree(made, tmp_path / "course")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_new_course_verifies_and_grades(course, run_grader):
    run = run_grader("verify", "--strict", "--jobs", 2, cwd=course)
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "Verified."), run.stdout
    assert not (course / ".grader-cache").exists()

    assert run_grader("grade", "hw1", "submissions/hw1", cwd=course).returncode == 0
    results = [
        json.loads(path.read_bytes()) for path in course.glob("reports/hw1/students/*/*.json")
    ]
    scores = {result["id"]: result["score"] for result in results}
    assert scores == {"ada_quill": 10, "bo_fennel": 3, "cleo_marsh": 3}


def test_a_new_course_is_ready_for_git_and_editors(made, run_grader):
    assert "/reports/" in (made / ".gitignore").read_text(encoding="utf-8")
    assert "grader verify" in (made / ".github/workflows/verify.yml").read_text(encoding="utf-8")
    assert (made / "specs/schema.json").read_text(encoding="utf-8") == run_grader("schema").stdout
    assert not list(made.rglob("*.in"))


@pytest.mark.parametrize("target", [".", "notes.txt"])
def test_new_writes_over_nothing(tmp_path, run_grader, target):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    run = run_grader("new", tmp_path / target)
    assert run.returncode == 2
    assert "Name a new folder" in run.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"notes.txt": b"mine"}


def test_a_transcript_that_disagrees_is_a_failed_check(course, run_grader):
    edit(course / "specs/hw1/loops.yaml", "2.5", "2.0")
    run = run_grader("verify", "hw1", "--junit", "out.xml", cwd=course)
    assert run.returncode == 1
    assert "gives 2.0, but the reference gives 2.5" in run.stdout
    (case,) = ElementTree.parse(course / "out.xml").iter("testcase")
    assert "2.5" in case.find("failure").get("message")


def test_a_malformed_spec_does_not_hide_the_other_assignments(course, run_grader):
    for folder in ("specs", "reference"):
        shutil.copytree(course / folder / "hw1", course / folder / "hw0")
    edit(course / "specs/hw0/loops.yaml", "points: 4", "pionts: 4")
    edit(course / "specs/hw1/loops.yaml", "2.5", "2.0")
    run = run_grader("verify", "--course", course)
    assert run.returncode == 2
    assert "Did you mean `points`?" in run.stderr
    assert "the reference gives 2.5" in run.stdout


def test_a_folder_with_no_assignments_is_not_verified(tmp_path, run_grader):
    run = run_grader("verify", "--course", tmp_path)
    assert run.returncode == 2
    assert "has no assignments" in run.stderr
