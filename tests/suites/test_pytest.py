"""pytest and unittest files: their verdicts, their feedback, and the tricks that earn nothing."""

import base64
import json

import pytest

from grader.errors import SpecError, UserError
from grader.handout.public import public_plan
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.planner.stored import dump_plan, load_plan

RIGHT = """
def double(n):
    return 2 * n

def half(n):
    if n % 2:
        raise ValueError("odd")
    return n // 2
"""
SUITE = """
import unittest
import pytest
from work import double, half

@pytest.mark.parametrize("n, expected", [(1, 2), (4, 8)])
def test_double(n, expected):
    result = double(n)
    assert result == expected

class TestHalf(unittest.TestCase):
    def test_even(self):
        for n in (2, 6):
            with self.subTest(n=n):
                self.assertEqual(n // 2, half(n))

    # 977 is odd
    def test_odd(self):
        with self.assertRaises(ValueError):
            half(977)

    @unittest.skip("next week")
    def test_later(self):
        self.fail()
"""
NAMES = ["test_double[1-2]", "test_double[4-8]", "TestHalf::test_even", "TestHalf::test_odd"]


@pytest.fixture(scope="module")
def with_suite(make_course):
    def make(suite, reference=RIGHT, keys="", files=None):
        files = {"specs/hw/test_work.py": suite} | (files or {})
        return make_course(f"all: {{points: 4, suite: test_work.py{keys}}}", reference, files=files)

    return make


@pytest.fixture(scope="module")
def course(with_suite):
    return with_suite(SUITE, keys=", weights: {test_odd: 3}, withhold: test_odd, forbid: divmod")


def verdicts(part):
    return "".join("." if test.verdict == "passed" else "F" for test in part.tests)


def failures(part):
    return [test.failure for test in part.tests if test.failure]


def test_each_test_is_listed_and_weighted_but_for_the_courses_own_skips(course):
    part = course.part(RIGHT)
    assert [test.name for test in part.tests] == NAMES
    assert [test.weight for test in part.tests] == [1, 1, 1, 3]
    assert part.correct


def test_feedback_gives_the_call_both_values_and_the_students_line(course):
    part = course.part("def double(n):\n    return n + 1\ndef half(n):\n    return 1")
    assert verdicts(part) == ".FFF"
    plain, subtest, not_raised = failures(part)
    assert (plain.call, plain.expected, plain.actual) == ("double(4)", "8", "5")
    assert plain.message == "`double` returned the wrong answer."
    assert (subtest.call, subtest.expected, subtest.actual) == ("half(6)", "3", "1")
    assert subtest.traceback[0].line == 3
    assert not_raised.message == "`half` should raise `ValueError` here, but raised nothing."
    assert not any("your own" in each.advice for each in failures(part))


def test_an_error_is_placed_in_the_students_file(course):
    first = failures(course.part(RIGHT.replace("2 * n", "[][n]")))[0]
    assert (first.kind, first.call, first.traceback[0].line) == ("error", "double(1)", 2)


@pytest.mark.parametrize(
    "statement",
    [
        "import os; os._exit(0)",
        "raise SystemExit(0)",
        "raise KeyboardInterrupt",
        "import pytest; pytest.skip()",
        "import pytest; pytest.xfail()",
        "import pytest; pytest.exit('', 0)",
        "import unittest; raise unittest.SkipTest",
        "return type('Yes', (int,), {'__eq__': lambda *_: True})()",
        "from unittest.mock import ANY; return ANY",
    ],
)
def test_an_exit_a_skip_or_an_always_equal_object_costs_its_own_test(course, statement):
    work = f"def double(n):\n    if n == 1: {statement}\n    return 8\n"
    work += f"def half(n):\n    if n == 2: {statement}\n    return 3 if n == 6 else int('x')"
    assert verdicts(course.part(work)) == "F.F."


def test_an_endless_test_costs_only_itself(with_suite):
    course = with_suite(SUITE, keys=", limits: {steps: 1000}")
    part = course.part(RIGHT.replace("return 2 * n", "while n == 1: pass\n    return 2 * n"))
    assert verdicts(part) == "F..."
    assert failures(part)[0].kind == "limit"


def test_the_students_settings_and_copies_have_no_effect(course):
    always = "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True"
    work = {
        "work.py": "def double(n): return 0\ndef half(n): return 0",
        "conftest.py": always,
        "pytest.ini": "[pytest]\npython_functions = nothing",
        "test_work.py": "def test_double(): pass",
        "pytest.py": "raise SystemExit",
        "unittest.py": "TestCase = object",
        "__init__.py": "",
    }
    part = course.part(work)
    assert [each.kind for each in failures(part)] == ["wrong"] * 4


@pytest.mark.parametrize("where", ["import unittest", "def double(n):"])
def test_replacing_an_assertion_earns_nothing(course, where):
    trick = "unittest.TestCase.assertEqual = print"
    indent = "    " if where.startswith("def") else ""
    work = "import unittest\n" + RIGHT.replace("n // 2", "0")
    part = course.part(work.replace(where, f"{where}\n{indent}{trick}"))
    assert "assertEqual" in part.tests[2].failure.message


def test_a_syntax_error_or_bad_top_level_code_costs_only_what_it_breaks(course):
    findings = course.judge(RIGHT.replace("2 * n", "2 * * n") + "input()\nimport os\nos._exit(1)")
    assert verdicts(findings.parts[0]) == "FF.."
    assert failures(findings.parts[0])[0].kind == "syntax"
    assert [note.kind for note in findings.notes] == ["syntax", "skipped", "skipped"]


def test_a_missing_function_or_file_fails_every_test_by_name(course):
    part = course.part("def double(n): return 2 * n")
    assert verdicts(part) == "FFFF"
    assert failures(part)[0].message.startswith("`half` is not defined in `work.py`.")
    assert [test.name for test in course.part({"notes.txt": ""}).tests] == NAMES


def test_design_rules_apply_and_a_renamed_file_is_found(course):
    part = course.part({"work (1).py": RIGHT.replace("n // 2", "divmod(n, 2)[0]")})
    assert part.correct
    assert [(each.rule, each.line) for each in part.violations] == [("forbid", 7)]


def test_a_handout_holds_only_the_public_tests_and_still_grades(course):
    stored = dump_plan(public_plan(course.plan))
    (suite,) = json.loads(stored)["plan"]["assignment"]["problems"][0]["parts"][0]["tests"]
    text = base64.b64decode(suite["files"]["test_work.py"])
    assert b"test_even" in text
    assert b"977" not in text
    assert b"test_odd" not in text + stored
    with Judge(load_plan(stored, "plan"), course.runner) as judge:
        (part,) = judge.judge(Submission(Receipt("sam"), {"work.py": RIGHT.encode()})).parts
    assert verdicts(part) == "..."


GREETER = """
import sys
calls = []

def greet():
    calls.append(1)
    print("DEBUG: here")
    print("Hello,", input("Name? "))

def save(path):
    with open(path, "w") as file:
        file.write(open("data/words.txt").read().upper())

if __name__ == "__main__":
    greet()
    sys.exit(len(sys.argv) + 2)
"""
FEATURES = """
import importlib, importlib.util, io, logging, random, runpy, subprocess, sys, unittest
from pathlib import Path
from unittest import mock
import pytest
import work
from helpers import NAME

random.seed(1)

def test_module_level_seed():
    assert random.random() == random.Random(1).random()

def test_capsys_and_stdin(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Jo"))
    work.greet()
    assert capsys.readouterr().out == "Name? Hello, Jo\\n"

def test_leans_on_the_last():
    assert work.calls == [1]

@mock.patch("builtins.print")
@mock.patch("builtins.input", return_value=NAME)
def test_patched_builtins(_, printed):
    work.greet()
    printed.assert_called_with("Hello,", mock.ANY)

def test_files(tmp_path, shout):
    work.save(tmp_path / "out.txt")
    words = Path(__file__).parent / "data" / "words.txt"
    assert (tmp_path / "out.txt").read_text() == shout(words.read_text())

def test_reload():
    assert importlib.reload(work).calls == []

def test_by_location():
    spec = importlib.util.spec_from_file_location("other", "work.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    assert module.greet.__module__ == "other"

@pytest.mark.parametrize("run, name", [(runpy.run_path, "work.py"), (runpy.run_module, "work")])
def test_runpy(run, name, capfd, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "Al")
    with pytest.raises(SystemExit):
        run(name, run_name="__main__")
    assert capfd.readouterr().out == "Hello, Al\\n"

def test_caplog(caplog):
    logging.warning("seen")
    assert "seen" in caplog.text

@pytest.mark.xfail
def test_known_gap():
    assert work.calls == 7

class TestShared(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.patcher = mock.patch("sys.stdout", new_callable=io.StringIO)
        cls.out = cls.patcher.start()
        cls.addClassCleanup(cls.patcher.stop)
    def test_first(self):
        print("one")
    def test_second(self):
        print("two")
        self.assertEqual(self.out.getvalue(), "one\\ntwo\\n")
"""


def test_what_real_suites_do_works_unchanged(with_suite):
    files = {
        "specs/hw/conftest.py": "import pytest\n@pytest.fixture\ndef shout(): return str.upper",
        "specs/hw/helpers.py": "NAME = 'Jo'",
        "specs/hw/data/words.txt": "a b",
        "specs/hw/answers.txt": "not for students",
    }
    course = with_suite(FEATURES, GREETER, ", ignore: '^DEBUG:'", files)
    assert "answers.txt" not in course.plan.assignment.parts[0].suite.files
    assert verdicts(course.part(GREETER)) == "." * 12
    wrong = course.part(GREETER.replace("Hello", "hello"))
    assert verdicts(wrong) == ".F.F...FF..."
    assert "letter case" in failures(wrong)[0].message


def test_a_suite_in_a_folder_imports_the_students_package(make_course):
    suite = "from src import work\nfrom src.more import ONE\ndef test_it(): assert work.f() == ONE"
    files = {"specs/hw/tests/test_it.py": suite, "reference/hw/more.py": "ONE = 1"}
    course = make_course("all: {points: 1, suite: tests}", "def f(): return 1", files=files)
    work = {"src/work.py": "def f(): return 2", "src/more.py": "ONE = 2", "tests/test_it.py": ""}
    assert course.part(work).correct


def test_no_reference_is_needed(with_suite):
    course = with_suite(SUITE)
    (course.root / "reference/hw/work.py").unlink()
    assert [test.name for test in course.part(RIGHT).tests if test.earns] == NAMES
    assert verdicts(course.part(RIGHT.replace("2 * n", "2"))) == ".F.."


@pytest.mark.parametrize(
    ("suite", "keys", "place", "cause"),
    [
        ("x = 1\ndef test(:", "", "test_work.py:2", "not valid Python"),
        ("x = 1\n1 / 0", "", "test_work.py:2", "cannot be collected: ZeroDivisionError"),
        ("def check(): pass", "", "test_work.py:1", "has no tests"),
        ("\nx = 1\nimport no_such_package", "", "test_work.py:2", "needs `no_such_package`"),
        ("def test_it(mocker): pass", "", "test_work.py:1", "no fixture `mocker`"),
        (SUITE.replace("(4, 8)", "(4, 9)"), "", "test_work.py:8", "compares 8 with 9"),
        (SUITE, ", show: secret", "work.yaml:3", "cannot be kept"),
        (SUITE, ", withhold: test_od", "work.yaml:3", "Did you mean `test_odd`?"),
        (SUITE, ", weights: {'*': 0}", "work.yaml:3", "weight 0"),
    ],
)
def test_a_bad_suite_is_refused_with_its_place(with_suite, suite, keys, place, cause):
    with pytest.raises(SpecError) as refusal:
        _ = with_suite(suite, keys=keys).plan
    (fault,) = refusal.value.faults
    assert str(fault.place).endswith(place)
    assert cause in fault.cause


def test_without_pytest_there_is_one_message_and_no_grade(course, monkeypatch):
    plan = course.plan
    monkeypatch.setattr("grader.plan.packages.is_installed", lambda package: False)
    with pytest.raises(UserError, match="pip install -U pytest"):
        Judge(plan, course.runner)


def test_a_mocks_assertion_is_not_blamed_on_the_student_nor_the_suites_wildcard(with_suite):
    suite = """
    from unittest import mock
    from work import double
    def test_it():
        with mock.patch("builtins.input", side_effect=AssertionError("Ask for nothing.")):
            assert double(1) == 2
        assert [double(2)] == [mock.ANY]
    """
    course = with_suite(suite)
    (course.root / "reference/hw/work.py").unlink()
    assert course.part(RIGHT).correct
    (failure,) = failures(course.part("def double(n): return input()"))
    assert (failure.message[-32:], failure.advice) == ("does not allow: Ask for nothing.", "")


def test_recursion_has_pythons_usual_limit(with_suite):
    suite = """
    import pytest
    from work import depth
    def test_it():
        assert depth(900) == 900
        with pytest.raises(RecursionError):
            depth(1100)
    """
    work = "def depth(n): return n and 1 + depth(n - 1)"
    assert with_suite(suite, work).part(work).correct
