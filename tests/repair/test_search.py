"""What the search finds, and what it refuses."""

import json
import textwrap
from contextlib import closing
from dataclasses import replace

import pytest

from grader.intake.model import Receipt, Submission
from grader.language.loader import load_assignment
from grader.planner.build import build_plan
from grader.repair.context import RepairContext
from grader.repair.gathering import right_solutions
from grader.repair.hand_in_repair import HandInRepairer
from grader.repairs import Hunk
from grader.reports.view.repairs import DiffLine, diff_of
from grader.spec.course import load_materials, locate

PARTS = """
positives:
  points: 1
  forbid: sum
  tests:
    - call: positives(numbers)
      for: numbers in [[], [0]] + [random.sample(range(-5, 6), 4) for _ in range(8)]
share:
  points: 1
  tests:
    - {call: share(numbers), for: "numbers in [[1], [1, -1], [0, 2, 3, 4], [-2]]"}
"""
SHARE = "def share(numbers):\n    return positives(numbers) / len(numbers)\n"
POSITIVES = """\
def positives(numbers):
    count = 0
    for number in numbers:
        if number > 0:
            count += 1
    return count
"""


def mend(context, text, file="work.py"):
    data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
    submission = Submission(Receipt(""), {file: data})
    return HandInRepairer(context, submission, context.judge.judge(submission)).mend()


def context_of(course):
    solutions = right_solutions(locate("hw", course.root), course.plan, [])
    return closing(RepairContext(course.plan, course.runner, solutions))


@pytest.fixture(scope="module")
def counting(make_course):
    course = make_course(PARTS, POSITIVES + SHARE, files={"specs/hw/support.py": "import random"})
    with context_of(course) as context:
        yield context


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("number > 0", "number >= 0"),
        ("    return count", "        return count"),
        ("return count", "print(count)"),
        ("in numbers:", "in nums:"),
        ("number > 0:", "number > 0"),
    ],
)
def test_one_slip_is_undone_and_mends_the_caller_too(counting, right, wrong):
    mended = mend(counting, POSITIVES.replace(right, wrong) + SHARE)
    assert mended.files == {"work.py": (POSITIVES + SHARE).encode()}
    own, caller = mended.repairs
    assert len(own.hunks) == 1 and own.fresh_cases > 0
    assert (caller.part, caller.hunks, caller.after) == ("share", (), ("positives",))


def test_several_faults_are_mended_in_the_students_own_layout(counting):
    work = """
        def positives(xs):
          n=1   # so far
          i=0
          while i<=len(xs):
            # look at one
            if xs[i]>0: n=n+1
            i=i+1
          return n
        def share(xs):
          return positives(xs)//len(xs)
    """
    first, second = mend(counting, work).repairs
    assert first.hunks == (
        Hunk(2, ("  n=1   # so far",), ("  n=0   # so far",)),
        Hunk(4, ("  while i<=len(xs):",), (first.hunks[1].added[0],)),
    )
    assert first.hunks[1].added[0] in ("  while i<len(xs):", "  while i!=len(xs):")
    assert second.hunks[0].added == ("  return positives(xs)/len(xs)",)
    assert (second.hunks[0].line, second.after) == (10, ("positives",))


def test_code_that_is_far_from_right_is_aligned_with_the_reference(counting):
    mended = mend(counting, "def positives(xs):\n    return len(xs) // 2\n" + SHARE)
    text = mended.files["work.py"].decode()
    assert "in xs:" in text and text.endswith(SHARE)
    assert not mended.unrepaired


def test_a_loop_that_never_ends_and_catches_everything_is_mended(counting):
    work = """
        def positives(xs):
            n = i = 0
            while i < len(xs):
                try:
                    n += xs[i] > 0
                except BaseException:
                    pass
                i += 0
            return n
    """
    assert mend(counting, work).repairs[0].hunks[0].added == ("        i += 1",)


def test_a_function_that_was_not_started_is_left_and_so_is_its_caller(counting):
    mended = mend(counting, "def positives(numbers):\n    pass\n" + SHARE)
    assert not mended.repairs and not mended.files
    assert mended.unrepaired == {
        "positives": "not started",
        "share": "relying on a part that is still wrong",
    }


def test_a_change_that_breaks_a_design_rule_is_no_repair(counting):
    unused = "def total(xs):\n    return sum(xs)\n"
    work = "def positives(xs):\n    return totl([x > 0 for x in xs])\n"
    mended = mend(counting, unused + work).files["work.py"]  # though `total` is one token away
    found = counting.judge.judge(Submission(Receipt(""), {"work.py": mended})).parts[0]
    assert found.correct and not found.violations


def test_a_change_that_only_fits_the_tests_is_no_repair(make_course):
    parts = "double: {points: 1, tests: [{call: double(n), for: 'n in [2]', domain: 'n >= 0'}]}"
    with context_of(make_course(parts, "def double(n):\n    return 2 * n\n")) as context:
        (repair,) = mend(context, "def double(n):\n    return n + 1\n").repairs
    assert repair.hunks[0].added == ("    return n + n",)  # and not `n + 2`


def test_a_change_that_breaks_another_part_is_no_repair(make_course):
    parts = """
        low: {points: 1, tests: [{call: low(n), for: n in range(4)}]}
        high: {points: 1, tests: [{call: high(n), for: n in range(4)}]}
    """
    reference = "def low(n):\n    return n + 1\ndef high(n):\n    return n + 2\n"
    work = "def step(n):\n    return n + 2\ndef low(n):\n    return step(n)\n"
    with context_of(make_course(parts, reference)) as context:
        (repair,) = mend(context, work + "def high(n):\n    return step(n)\n").repairs
    assert [hunk.line for hunk in repair.hunks] == [4]


def test_a_script_is_mended(make_course):
    parts = "half: {points: 1, tests: [{run: work.py, input: '[str(n)]', for: 'n in [3, 4]'}]}"
    script = "n = int(input('Number: '))\nprint(n // 2)  # rounded down\n"
    with context_of(make_course(parts, script)) as context:
        mended = mend(context, script.replace("//", "/"))
    assert mended.files == {"work.py": script.encode()}


def test_a_notebook_is_mended_in_its_cell(make_course):
    def notebook(factor):
        sources = [["%matplotlib inline\n", f"area = 4 * {factor}"], ["twice = area * 2"]]
        cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
        return (json.dumps({"cells": cells, "nbformat": 4}, indent=1) + "\n").encode()

    spec = "file: lab.ipynb\nparts:\n  area: {points: 1, tests: [{call: area}]}"
    files = {"specs/hw/work.yaml": spec, "reference/hw/lab.ipynb": notebook(5)}
    with context_of(make_course("", "", files=files)) as context:
        mended = mend(context, notebook(4), "lab.ipynb")
    assert mended.files["lab.ipynb"] in (notebook(5), notebook(4).replace(b"4 * 4", b"5 * 4"))
    (repair,) = mended.repairs
    assert diff_of(repair)[0] == DiffLine("-", 2, "area = 4 * 4", cell=1)


def test_a_function_under_a_suite_is_mended(make_course):
    suite = """
        import unittest
        from work import half

        class Halves(unittest.TestCase):
            def test_odd(self):
                self.assertEqual(half(3), 1)
    """
    right = "def half(n):\n    return n // 2\n"
    parts = "half: {points: 1, suite: half_test.py}"
    with context_of(make_course(parts, right, files={"specs/hw/half_test.py": suite})) as context:
        assert mend(context, right.replace("//", "/")).files == {"work.py": right.encode()}


@pytest.fixture(scope="module")
def hw4(repository, runner):
    """Without the slowest parts."""
    location = locate("hw4", repository)
    whole = load_assignment(location)
    wanted = ("num_common_letters", "compatible", "make_deductions")
    problems = [each for each in whole.problems if each.parts[0].id in wanted]
    problems = [replace(each, parts=each.parts[:1]) for each in problems]
    plan = build_plan(replace(whole, problems=tuple(problems)), load_materials(location), runner)
    with closing(RepairContext(plan, runner, [])) as context:
        yield context


@pytest.mark.parametrize(
    ("student", "part", "line", "mended"),
    [
        ("sid_syntax", "make_deductions", 109, "elif count == 0:"),
        ("pia_printer", "compatible", 87, "return num_common_letters(goal, guess) == score"),
        ("rex_repeats", "num_common_letters", 44, "break"),
    ],
)
def test_the_sample_students_lines(hw4, repository, student, part, line, mended):
    work = (repository / "submissions" / "hw4" / f"{student}.py").read_bytes()
    (repair,) = [each for each in mend(hw4, work, "hw4.py").repairs if each.hunks]
    (hunk,) = repair.hunks
    assert (repair.part, hunk.line, hunk.added[0].strip()) == (part, line, mended)
