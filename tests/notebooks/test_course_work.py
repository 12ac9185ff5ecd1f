"""Importing a course's notebooks, and checking from within one."""

import zipfile

import pytest

import grader
from grader.importing.importer import import_folder
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge


def imported(tmp_path, runner, files):
    for name, data in files.items():
        (tmp_path / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "old" / name).write_bytes(data)
    return import_folder(tmp_path / "old", tmp_path, "lab", runner).plan


def verdicts(plan, runner, work):
    with Judge(plan, runner) as judge:
        parts = judge.judge(Submission(Receipt("sam"), {"lab.ipynb": work})).parts
    return {part.id: part.correct for part in parts}


def graded_cell(kind, source, id, **keys):
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": {"grade_id": id, **keys}}}


@pytest.fixture
def otter_plan(tmp_path, runner, notebook):
    cases = [{"code": ">>> x > 0\nTrue"}, {"code": ">>> x\n4321", "hidden": True}]
    tests = {"q1": {"name": "q1", "points": 2, "suites": [{"cases": cases, "type": "doctest"}]}}
    starter = notebook("import otter", "x = ...", metadata={"otter": {"tests": tests}})
    return imported(tmp_path, runner, {"lab.ipynb": starter, "data/n.txt": b"4321"})


def test_otters_tests_move_out_of_the_notebook(otter_plan, runner, notebook):
    assert otter_plan.assignment.max_score == 2
    assert b"4321" not in otter_plan.materials.starter["lab.ipynb"]
    reads = notebook("x = int(open('data/n.txt').read())")
    assert verdicts(otter_plan, runner, reads) == {"q1": True}
    assert verdicts(otter_plan, runner, notebook("x = 1")) == {"q1": False}


def test_a_student_checks_from_within_the_notebook(otter_plan, tmp_path, notebook, run_grader):
    run = run_grader("handout", "lab", "--out", "lab.zip", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    zipfile.ZipFile(tmp_path / "lab.zip").extractall(tmp_path / "home")
    (work,) = (tmp_path / "home").rglob("lab.ipynb")
    failing = grader.check(folder=work.parent)
    assert not failing.passed
    assert "\n- q1: " in repr(failing)
    assert "x &amp;gt; 0" in failing._repr_html_()  # escaped for the page, and then for the frame
    work.write_bytes(notebook("x = 1", "import grader\ngrader.check()"))
    assert grader.check("q1", folder=work.parent).passed
    with pytest.raises(grader.UserError, match="handout") as raised:
        grader.check(folder=tmp_path)
    assert raised.value._render_traceback_() == [str(raised.value)]


def test_nbgraders_cells_become_parts(tmp_path, runner, notebook):
    solution = "def f(n):\n    ### BEGIN SOLUTION\n    return n * n\n    ### END SOLUTION"
    test = "assert f(2) == 4\n### BEGIN HIDDEN TESTS\nassert f(7) == 49\n### END HIDDEN TESTS"
    source = notebook(
        graded_cell("code", solution, "f", solution=True),
        graded_cell("code", test, "square", grade=True, points=1.5),
        "md:Why does it work?",
        graded_cell("markdown", "By definition.", "why", grade=True, solution=True, points=1),
    )
    plan = imported(tmp_path, runner, {"lab.ipynb": source})
    assert [part.points for part in plan.assignment.parts] == [1.5, 1]
    assert plan.assignment.parts[1].manual.after == "Why does it work?"
    for secret in (b"n * n", b"49", b"By definition"):
        assert secret not in plan.materials.starter["lab.ipynb"]
    assert verdicts(plan, runner, notebook("f = lambda n: n**2"))["square"] is True
    assert verdicts(plan, runner, notebook("f = lambda n: n + 2"))["square"] is False
