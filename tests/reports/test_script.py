"""What "See it for yourself" gives works in plain Python, whatever else is in the file."""

import pytest

from grader.intake.model import Receipt
from grader.reports.view.report import student_report
from grader.scoring.model import Judged
from grader.scoring.score import score
from tests.reports.scripts import run_script

WRONG = "def double(n):\n    return n + 1\n"
BROKEN = "def other(n):\n    if n\n        return 1\n\n    # more\n    return 2\n"
METHOD = "class Box:\n    def bad(self)\n        pass\n    def one(self):\n        return 1\n"
DATACLASS = (
    "from __future__ import annotations\nfrom dataclasses import dataclass\n"
    "@dataclass\nclass Pair:\n    left: int\n"
)


@pytest.fixture(scope="module")
def course(make_course):
    parts = """
        double:
          points: 1
          tests:
            - call: double(5)
    """
    return make_course(parts, "def double(n):\n    return 2 * n\n", "python: [3, 2]\n")


def script_for(course, folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    grade = score(course.plan.assignment, Judged(Receipt("sam"), course.judge(files)))
    return student_report(grade).parts[0].lead.failure.script


@pytest.mark.parametrize(
    "work",
    [
        WRONG + "if __name__ == '__main__':\n    input('Play? ')\n",
        WRONG + "assert double(\n    3\n) == 6\n",
        WRONG + "print(double(None))\n" * 12,
        "while input() != 'q':\n    pass\n" + WRONG,
        "import sys\nsys.exit()\n" + WRONG,
        BROKEN + WRONG,
        "x = (1,\n\n" + WRONG + "return 3\n>>> double(2)\nassert False\n",
        METHOD + "def double(n):\n    return n + Box().one()\n",
        DATACLASS + WRONG,
    ],
)
def test_the_call_is_reached(course, tmp_path, work):
    script = script_for(course, tmp_path, {"work.py": work})
    assert "python3 try_it.py" in script.instruction
    assert not script.warning
    assert run_script(tmp_path, script.code) == ("6\n", "")


def test_a_module_of_the_students_own_is_loaded_with_the_same_care(course, tmp_path):
    files = {"work.py": "from tools import double\n", "tools.py": WRONG + "assert False\n"}
    assert run_script(tmp_path, script_for(course, tmp_path, files).code) == ("6\n", "")


def test_python_2_is_named_and_works(course, tmp_path):
    work = "def double(n):\n    return n + 3 / 2\ndef other(:\n    pass\nprint 'hi'\nraw_input()\n"
    script = script_for(course, tmp_path, {"work.py": work})
    assert "python2 try_it.py" in script.instruction
    assert run_script(tmp_path, script.code, 2) == ("hi\n6\n", "")


def test_any_expression_has_its_value_printed(make_course, tmp_path):
    parts = """
        double:
          points: 1
          tests:
            - transcript: |
                >>> double(5), double(1)  # a pair
                (10, 2)
    """
    course = make_course(parts, "def double(n):\n    return 2 * n\n")
    script = script_for(course, tmp_path, {"work.py": WRONG})
    assert run_script(tmp_path, script.code) == ("(6, 2)\n", "")


def test_an_endless_loop_comes_with_a_warning(course, tmp_path):
    work = "def double(n):\n    while n:\n        n = 1\n"
    assert "Ctrl-C" in script_for(course, tmp_path, {"work.py": work}).warning


@pytest.mark.parametrize(
    ("test", "printed"),
    [
        ("{call: double(xs), setup: xs.append(2), for: 'xs in [[1]]'}", "[1, 2]"),
        ("{call: double(n), setup: n += 1, for: 'n in [4]'}", "5"),
        ("{call: double(xs), setup: xs = sorted(xs), for: 'xs in [[2, 1]]'}", "[1, 2]"),
        ("{call: '(xs.pop(), double(xs))', for: 'xs in [[1, 2]]'}", "(2, [1])"),
        ("{call: double(x), for: \"x in [__import__('decimal').Decimal(1)]\"}", "Decimal('1')"),
    ],
)
def test_the_arguments_are_as_the_test_made_them(make_course, tmp_path, test, printed):
    course = make_course(f"double: {{points: 1, tests: [{test}]}}", "def double(x): return 2 * x")
    script = script_for(course, tmp_path, {"work.py": "def double(x): return x"})
    assert run_script(tmp_path, script.code) == (f"{printed}\n", "")


def test_the_call_that_is_shown_keeps_what_set_up_changes(make_course):
    test = "{call: double(xs), setup: xs.append(2), for: 'xs in [[1]]'}"
    course = make_course(f"double: {{points: 1, tests: [{test}]}}", "def double(x): return 2 * x")
    failure = course.part("def double(x): return x").tests[0].failure
    assert failure.call == "xs = [1]\nxs.append(2)\ndouble(xs)"


def test_an_import_for_an_argument_leaves_the_files_own_names_alone(make_course, tmp_path):
    test = "{call: year(day), for: \"day in [__import__('datetime').date(2001, 2, 3)]\"}"
    course = make_course(f"year: {{points: 1, tests: [{test}]}}", "def year(day): return day.year")
    work = "from datetime import datetime\ndef year(day): return datetime(1999, 1, 1).year"
    script = script_for(course, tmp_path, {"work.py": work})
    assert run_script(tmp_path, script.code) == ("1999\n", "")
