"""`grader import`, and the commands that follow it."""

import json
import subprocess
import sys

import pytest

from grader.errors import SpecError, UserError
from grader.importing.importer import import_folder

RIGHT = 'def double(n):\n    """\n    >>> double(2)\n    4\n    """\n    return 2 * n\n'
STUB = "def double(n):\n    pass\n"
TESTS = "from work import double\n" + "".join(
    f"def test_{n}():\n    assert double({n}) == {2 * n}\n" for n in (1, 2, 3)
)
OK_FILE = "test = {'points': 3, 'suites': [{'cases': [{'code': '>>> double(1)\\n2'}]}, %s]}"
EXERCISM = {"solution": ["work.py"], "test": ["work_test.py"], "example": [".meta/example.py"]}


@pytest.fixture
def imported(tmp_path, runner):
    def run(files):
        for name, text in files.items():
            (tmp_path / "lab" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "lab" / name).write_text(text)
        return import_folder(tmp_path / "lab", tmp_path / "course", "lab", runner)

    return run


@pytest.mark.parametrize(
    ("files", "reference", "starter"),
    [
        ({"work.py": RIGHT}, RIGHT, None),
        ({"work.py": STUB}, None, STUB),
        ({"work.py": STUB, "work_solution.py": RIGHT}, RIGHT, STUB),
        ({"work.py": STUB, "solution.py": RIGHT}, RIGHT, STUB),
        ({"starter/work.py": STUB, "solution/work.py": RIGHT}, RIGHT, STUB),
        ({"work.py": RIGHT.replace("2 * n", "min(2 * n, 4)")}, None, None),
        (
            {"work.py": STUB, ".meta/example.py": RIGHT}
            | {".meta/config.json": json.dumps({"files": EXERCISM})},
            RIGHT,
            STUB,
        ),
    ],
)
def test_a_solution_is_told_from_a_starter(imported, files, reference, starter):
    plan = imported(files | {"work_test.py": TESTS}).plan
    found = [each.get("work.py") for each in (plan.materials.reference, plan.materials.starter)]
    assert [data and data.decode() for data in found] == [reference, starter]
    assert len(plan.problems["work"].parts["work"].tests) == 3


def test_an_ok_project_keeps_its_points_and_says_what_is_left_behind(imported):
    config = {"src": ["work.py"], "tests": {"tests/*.py": "ok_test", "work.py": "doctest"}}
    done = imported(
        {
            "lab.ok": json.dumps(config),
            "work.py": f"import tools\n{RIGHT}",
            "tools.py": "",
            "gui.py": "",
            "tests/01.py": OK_FILE % "{'type': 'concept', 'cases': [{}]}",
        }
    )
    assert {part.id: part.points for part in done.plan.assignment.parts} == {"01": 3, "double": 1}
    assert list(done.plan.materials.provided) == ["tools.py"]
    assert b"2 * n" not in done.plan.materials.starter["work.py"]
    concepts, files = done.left_behind
    assert "`concept`" in concepts
    assert files == "Files that no test names: gui.py."


def test_a_package_and_a_suite_that_starts_python_are_carried_over(imported):
    script = "import sys\nprint(input('? ') * int(sys.argv[1]))\nsys.exit(3)"
    runs = """import subprocess, sys
def test_run():
    command = [sys.executable, "echo.py", "2"]
    done = subprocess.run(command, input="ab", text=True, capture_output=True)
    assert (done.stdout, done.returncode) == ("? abab\\n", 3)
"""
    done = imported(
        {
            "sums/__init__.py": "from .work import double",
            "sums/work.py": RIGHT,
            "echo.py": script,
            "tests/test_sums.py": TESTS.replace("from work", "from sums"),
            "tests/test_echo.py": runs,
        }
    )
    assert sorted(done.plan.materials.reference) == ["__init__.py", "echo.py", "work.py"]
    assert [part.id for part in done.plan.assignment.parts] == ["echo", "sums"]


@pytest.mark.parametrize(
    ("files", "error", "words"),
    [
        ({"work.py": STUB}, UserError, "has no tests"),
        ({"work_test.py": TESTS}, UserError, "Cannot tell which file"),
        ({"work_test.py": TESTS, "solution/work.py": STUB}, SpecError, "work_test.py:3: .* fails"),
        (
            {"work_test.py": f"{TESTS}import os, subprocess\nsubprocess.run('ls')", "work.py": ""},
            SpecError,
            "work_test.py:9: .* starts `ls`",
        ),
    ],
)
def test_a_folder_that_will_not_do_is_refused_and_nothing_is_written(
    imported, tmp_path, files, error, words
):
    with pytest.raises(error, match=words):
        imported(files)
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize("work", [RIGHT, STUB])
def test_what_is_imported_verifies_and_is_never_overwritten(imported, tmp_path, run_grader, work):
    imported({"work.py": work, "work_test.py": TESTS})
    verified = run_grader("verify", "lab", "--jobs", 1, cwd=tmp_path / "course")
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert "forge" in verified.stdout
    again = run_grader("import", tmp_path / "lab", cwd=tmp_path / "course")
    assert (again.returncode, "there already" in again.stderr) == (2, True)


def test_the_pytest_plugin_lists_a_suites_tests_and_leaves_its_file_alone(imported, tmp_path):
    imported({"work.py": RIGHT, "work_test.py": TESTS})
    command = [sys.executable, "-m", "pytest", "-q", "-pno:xdist"]
    done = subprocess.run(command, cwd=tmp_path / "course", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "3 passed" in done.stdout


def test_a_course_gets_a_gitignore(imported, tmp_path):
    done = imported({"work.py": RIGHT, "work_test.py": TESTS})
    assert "/reports/" in (tmp_path / "course/.gitignore").read_text().split()
    assert done.remarks[-1].endswith(".gitignore, which keeps students' reports out of git.")


@pytest.mark.parametrize(("own", "is_told"), [("*.pyc\n", True), ("reports/\n", False)])
def test_a_courses_own_gitignore_is_left_as_it_is(imported, tmp_path, own, is_told):
    (tmp_path / "course").mkdir()
    (tmp_path / "course/.gitignore").write_text(own)
    done = imported({"work.py": RIGHT})
    assert (tmp_path / "course/.gitignore").read_text() == own
    assert any("Add `/reports/`" in remark for remark in done.remarks) == is_told
