import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import grader


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, **options)


@pytest.fixture
def page(repository):
    return (repository / "docs/python-api.md").read_text(encoding="utf-8")


def test_the_documented_example_runs(page, run_grader, tmp_path):
    assert run_grader("new", tmp_path).returncode == 0
    example = re.search(r"```python\n(.*?)```", page, re.S)[1]
    lines = python(example, cwd=tmp_path).stdout.splitlines()
    assert lines[0] == "ada_quill: 10 of 10"
    assert len(lines) == len(list((tmp_path / "submissions/hw1").iterdir()))


def test_every_public_name_exists_and_is_documented(page):
    for name in grader.__all__:
        assert getattr(grader, name).__name__ == name
        assert name in dir(grader)
        assert f"`{name}" in page
    with pytest.raises(AttributeError, match="'Runner'"):
        _ = grader.Runner


def test_importing_the_package_imports_nothing_else():
    code = "import sys; old = set(sys.modules); import grader; print(*sys.modules.keys() - old)"
    assert python(code).stdout.split() == ["grader"]


def test_an_assignment_and_a_grade_have_what_is_promised(assignment, sams_grade):
    assert (assignment.name, assignment.title, assignment.max_score) == ("hw", "Homework", 10)
    assert assignment.parts == ("double", "quadruple", "total", "shout", "extra", "essay")
    grade = sams_grade
    assert isinstance(grade, grader.Grade)
    assert (grade.id, grade.status, grade.reason) == ("sam", "graded", "")
    assert (grade.score, grade.max_score, grade.waiting) == (Fraction(2, 3) + 2 + 1, 10, 2)


def test_the_result_is_what_check_writes(sams_grade, run_grader, course, sam, tmp_path):
    run_grader("check", "hw", sam, "--json", tmp_path / "result.json", cwd=course)
    written = json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))
    assert grader.result_of(sams_grade) == written


def test_threads_may_share_an_assignment_and_name_parts(assignment, sam):
    with ThreadPoolExecutor(2) as pool:
        grades = pool.map(lambda parts: assignment.grade(sam, parts=parts), ["total", ["shout"]])
        assert [(grade.score, grade.max_score) for grade in grades] == [(1, 2), (0, 2)]


def test_bad_input_is_a_user_error(assignment, course, sam):
    with pytest.raises(grader.UserError, match="no assignment"):
        grader.load_assignment("hw9", course=str(course))
    with pytest.raises(grader.UserError, match="Cannot read"):
        assignment.grade(course / "nowhere")
    with pytest.raises(grader.UserError, match="no part 'triple'"):
        assignment.grade(sam, parts=["triple"])
    with pytest.raises(grader.UserError, match="is empty"):
        assignment.grade(sam, parts=[])
    with pytest.raises(grader.UserError, match="holds the reference"):
        assignment.grade(course)


def test_a_reference_that_fails_is_found_on_loading(make_course):
    course = make_course("f: {points: 1, tests: [{call: f()}]}", "def f():\n    return 1 / 0")
    with pytest.raises(grader.SpecError, match=r"work\.yaml:3: .*ZeroDivisionError"):
        grader.load_assignment(course.root / "specs/hw")


def test_running_unconfined_takes_consent(assignment, sam, monkeypatch):
    monkeypatch.setenv("GRADER_CONFINEMENT", "none")
    with pytest.raises(grader.UserError, match="unconfined=True"):
        assignment.grade(sam)
    assert assignment.grade(sam, parts=["total"], unconfined=True).score == 1
