"""Notebooks get the verdicts that Jupyter's way of running them would give."""

import pytest

from grader.errors import UserError
from grader.intake.model import Receipt
from grader.reports.result import result
from grader.reports.student import student_page
from grader.runner.session import Session
from grader.scoring.model import Judged
from grader.scoring.score import score

SPEC = """
file: lab.ipynb
parts:
  x: {points: 1, tests: [{call: x}]}
  double: {points: 1, tests: [{call: double(4)}]}
  why: {points: 1, manual: {answer: cell, after: Why is it so}}
"""
DOUBLE = "def double(n):\n    return 2 * n"
QUESTION, BLANK, NEXT = "md:## Why is it so?\nBe brief.", "md:*Answer here.*", "md:## The end"
OK_TEST = "test = {'suites': [{'cases': [{'code': '>>> %s\\n%s'}]}]}"


@pytest.fixture(scope="module")
def course(make_course, notebook):
    files = {
        "specs/hw/work.yaml": SPEC,
        "specs/hw/starter/lab.ipynb": notebook("x = ...", QUESTION, BLANK, NEXT),
        "reference/hw/lab.ipynb": notebook("x = 3", DOUBLE, QUESTION, "md:Because.", NEXT),
    }
    return make_course("", "", files=files)


def right(findings):
    return {part.id for part in findings.parts if part.correct}


@pytest.mark.parametrize(
    ("cells", "is_right"),
    [
        (["x = 1", "x = 3"], True),
        (["x = 3", "x = 1"], False),
        (["x = ..."], False),
        (["1 / 0\nx = 3"], False),
        (["x = 3\n1 / 0\nx = 4"], True),
        (["raise SystemExit", "x = 3"], True),
        (["x = 3\nprint 'old'"], False),
        (["x = 3", "x = 4\ny = (", "z = '''"], True),
        (["import no_such_package\nx = 3"], True),
        (["name = input()\nx = 3"], True),
        (["%matplotlib inline\n!pip install a\npip install b\nlen?\nx = 3"], True),
        (["%%time\nx = 3"], True),
        (["x = %time 1 + 2"], True),
        (["x = 3", "%%bash\nx=4"], True),
        (["for n in [3]:\n    !ls\n    x = (n\n% 4)"], True),
        (["  x = 3\n  y = 4"], True),
        (["if __name__ == '__main__':\n    x = 3"], True),
        (["x = (1 +\n# %% cell 9\n2)"], True),
        (["import otter\ng = otter.Notebook('a')\ng.check('q')\ng.export(pdf=False)\nx = 3"], True),
        (["from client.api.notebook import Notebook\n_ = Notebook('a').grade('q')\nx = 3"], True),
        (["import grader\ngrader.check()\nx = 3"], True),
        (["from ipywidgets import interact\ndisplay(1)\nget_ipython().system('a')\nx = 3"], True),
        (["x = 0\nfor _ in range(3_000_000):\n    x += 1\nx //= 10**6"], True),
    ],
)
def test_cells_run_as_in_jupyter(course, notebook, cells, is_right):
    findings = course.judge({"lab.ipynb": notebook(*cells, DOUBLE)})
    assert right(findings) == ({"x", "double"} if is_right else {"double"})


def test_saved_outputs_earn_nothing(course, notebook):
    cell = {"cell_type": "code", "source": "x", "outputs": [{"data": {"text/plain": "3"}}]}
    assert right(course.judge({"lab.ipynb": notebook(cell)})) == set()


def test_places_are_named_by_cell(course, notebook):
    work = notebook("md:<b>Hi</b>", "%time y = 1\ny / 0\nx = 3", "!ls", "def double(n):\n  n[")
    findings = course.judge({"lab.ipynb": work})
    grade = score(course.plan.assignment, Judged(Receipt("sam"), findings))
    x, double = (part.tests[0].failure.message for part in findings.parts[:2])
    assert "its cell stopped at cell 2, line 2: ZeroDivisionError" in x
    assert "syntax error at cell 4, line 2" in double
    notes = {note["kind"]: (note["cell"], note["line"]) for note in result(grade)["notes"]}
    assert notes == {"skipped": (2, 2), "magic": (3, 1), "syntax": (4, 2)}
    page = student_page(grade)
    assert "lab.ipynb, cell 2, line 2" in page and "Cell 4" in page
    assert "&lt;b&gt;Hi" in page


@pytest.mark.parametrize(
    ("cells", "answer"),
    [
        ([QUESTION, BLANK, NEXT], ""),
        ([QUESTION, NEXT, "md:Thanks"], ""),
        ([QUESTION, "md:One.\n\nTwo.", NEXT, "md:Thanks"], "One.\n\nTwo."),
        ([QUESTION, BLANK, "md:One.", "y = 1", "md:Two.", NEXT], "One.\nTwo."),
        ([QUESTION + "\nOne.", BLANK, NEXT], "One."),
        (["md:Not the question", "md:One."], ""),
    ],
)
def test_a_written_answer_is_what_follows_its_question(course, notebook, cells, answer):
    assert course.part({"lab.ipynb": notebook("x = 3", *cells)}, "why").answer.text == answer


def test_an_export_is_accepted(course):
    export = (
        "# In[1]:\nget_ipython().run_cell_magic('time', '', 'x = 3')\n1 / 0\nx = 4\n"
        f"# In[ ]:\n!ls\n{DOUBLE}\n# ## Why is it so?\n# Be brief.\n\n# It is.\n\n# ## The end\n"
    )
    findings = course.judge({"lab.py": export})
    assert right(findings) == {"x", "double"}
    assert findings.parts[2].answer.text == "It is."
    assert not findings.parts[0].renamed


def test_a_renamed_copy_is_preferred_to_the_untouched_starter(course, notebook):
    starter = course.plan.materials.starter["lab.ipynb"]
    part = course.part({"lab.ipynb": starter, "Untitled.ipynb": notebook("x = 3")}, "x")
    assert (part.file, part.renamed, part.correct) == ("Untitled.ipynb", True, True)


def test_a_damaged_notebook_is_refused_with_the_cause(course, notebook):
    findings = course.judge({"lab.ipynb": notebook("x = 3")[:40]})
    assert right(findings) == set()
    assert "it is cut off before its end" in findings.notes[0].message


def test_a_missing_package_stops_the_class_with_one_message(make_course, notebook):
    files = {"specs/hw/work.yaml": SPEC, "reference/hw/lab.ipynb": notebook("import no_such")}
    with pytest.raises(UserError, match=r"imports `no_such`.* -m pip install"):
        _ = make_course("", "", files=files).plan


def test_the_notebook_runs_once_for_all_its_questions(make_course, notebook, monkeypatch):
    parts = "".join(f"  q{n}: {{points: 1, suite: q{n}.py}}\n" for n in range(4))
    files = {f"specs/hw/q{n}.py": OK_TEST % (f"x.pop() + {n}", 3 + n) for n in range(4)}
    files["specs/hw/work.yaml"] = f"file: lab.ipynb\nparts:\n{parts}"
    course = make_course("", "", files=files)
    assert course.plan
    loads, load = [], Session._load
    monkeypatch.setattr(Session, "_load", lambda *given: loads.append(1) or load(*given))
    findings = course.judge({"lab.ipynb": notebook("import time\nsum(range(2**21))\nx = [3]")})
    assert len(right(findings)) == 4
    assert len(loads) == 1
