"""The cache is not used once anything behind the spec has changed."""

import json

import pytest

from tests.conftest import write_files

RIGHT = "def half(n):\n    return n // 2\n"
PARTLY = "def half(n):\n    return min(n // 2, 3)\n"
GENERATED = "half: {points: 1, tests: [{call: half(n), for: n in numbers()}]}"
# Each gives small numbers at first, and a large one once the files have changed.
SUPPORTS = {
    "read on loading": "N = int(open(DATA + '/n.txt').read())\ndef numbers(): return [N]",
    "read when called": "def numbers(): return [int(Path(DATA, 'n.txt').read_text())]",
    "imported": "sys.path.append(DATA)\nfrom number_source import numbers",
    "listed": "def numbers(): return [len(os.listdir(DATA)) ** 2]",
    "looked for": "def numbers(): return [9 if Path(DATA, 'more').exists() else 4]",
}


@pytest.fixture
def data(tmp_path):
    return write_files(tmp_path, {"n.txt": "4", "number_source.py": "def numbers(): return [4]"})


@pytest.fixture
def grader_of(make_course, command, data):
    def make(parts, support):
        start = f"import os, sys\nfrom pathlib import Path\nDATA = {str(data)!r}\n"
        files = {"specs/hw/support.py": start + support}
        files |= {"class/ann/work.py": RIGHT, "class/bob/work.py": PARTLY}
        root = make_course(parts, RIGHT, files=files).root

        def grade():
            done = command(root, "grade", root / "class")
            assert done.exit_code == 0, done.output
            results = sorted(root.glob("reports/hw/students/*/result.json"))
            return [json.loads(path.read_bytes())["score"] for path in results]

        return grade

    return make


@pytest.mark.parametrize("support", SUPPORTS)
def test_a_change_to_what_support_reads_makes_a_new_plan(grader_of, data, support, monkeypatch):
    grade = grader_of(GENERATED, SUPPORTS[support])
    assert grade() == [1, 1]
    with monkeypatch.context() as patch:  # until then, nothing is run again
        patch.setattr("grader.planner.build._Planner.problem", lambda *_: 1 / 0)
        patch.delattr("grader.grading.judging.LocalJudging.judge")
        assert grade() == [1, 1]
    write_files(data, {"n.txt": "9", "number_source.py": "def numbers(): return [9]", "more": ""})
    assert grade() == [1, 0]


def test_a_file_that_only_a_students_answer_makes_a_check_read(grader_of, data):
    parts = "half: {points: 1, tests: [{call: half(10), check: result == 5 or allowed(result)}]}"
    grade = grader_of(parts, "def allowed(n): return str(n) in Path(DATA, 'n.txt').read_text()")
    assert grade() == [1, 0]
    write_files(data, {"n.txt": "3"})
    assert grade() == [1, 1]


@pytest.mark.parametrize("installed", ["plotting-1.0.dist-info/METADATA", "plotting.py"])
def test_installing_a_package_makes_a_new_plan(make_course, tmp_path, monkeypatch, installed):
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    course = make_course("half: {points: 1, tests: [{call: half(9)}]}", RIGHT)
    before = course.plan.digest
    write_files(tmp_path / "site-packages", {installed: ""})
    course.write({})
    assert course.plan.digest != before
