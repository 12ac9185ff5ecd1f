"""Work that could not change a score is left out, and the report says so."""

import pytest

from grader.intake.model import Receipt
from grader.platforms.feedback import notes
from grader.reports.view.report import student_report
from grader.scoring.model import Judged
from grader.scoring.score import score

SPEC = """
double:
  points: 1
  tests: [{call: double(n), for: "n in [*range(100, 300), 7]"}]
half:
  points: 2
  forbid: [abs]
  tests:
    - {call: half(n), for: n in range(100)}
    - {call: half(1000)}
game:
  points: 1
  all_or_nothing: true
  limits: {steps: 5000, slowdown: 1}
  tests:
    - {call: game(1)}
    - {call: game(2), show: secret}
    - {call: game(3)}
    - {call: game(4), show: secret}
"""
RIGHT = {"double": "return 2 * n", "half": "return n // 2", "game": "return n"}
RUNAWAY = "for _ in range(10**6 * (n == {})): pass\n    return n"


def work(**bodies):
    return "".join(f"def {name}(n):\n    {body}\n" for name, body in (RIGHT | bodies).items())


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(SPEC, work())


def shown(course, text, id):
    findings = course.judge(text, parts=[id])
    grade = score(course.plan.assignment, Judged(Receipt("sam"), findings))
    return grade, next(part for part in student_report(grade).parts if part.id == id)


def test_a_failed_test_stops_but_still_finds_its_smallest_case(course):
    _, part = shown(course, work(double="return n"), "double")
    assert part.tests[0].summary == "failed on at least 10 of 201 cases"
    assert course.part(work(double="return n"), "double").tests[0].failure.call == "double(7)"


def test_a_test_that_fails_only_near_its_end_is_run_whole(course):
    _, part = shown(course, work(double="return 2 * n + (n == 280)"), "double")
    assert part.tests[0].summary == "failed on 1 of 201 cases"


def test_a_rule_with_a_cost_sees_every_case_of_a_failed_test(course):
    part = course.part(work(half="return abs(0) if n == 99 else 500"), "half")
    assert [test.failed_cases for test in part.tests] == [100, 0]
    assert [violation.rule for violation in part.violations] == ["forbid"]


def test_a_runaway_that_loses_the_whole_part_is_waited_for_once(course):
    grade, part = shown(course, work(game=RUNAWAY.format(1)), "game")
    assert [test.verdict for test in part.tests] == ["failed", "not run", "not run", "not run"]
    assert part.tests[1].summary == "secret test, not run, since the part was already lost"
    assert not any("time for grading" in note for note in notes(grade))


@pytest.mark.parametrize("body", ["return n + (n == 1)", RUNAWAY.format(2)])
def test_quick_tests_still_run_after_a_wrong_answer_or_a_secret_runaway(course, body):
    verdicts = [test.verdict for test in course.part(work(game=body), "game").tests]
    assert sorted(verdicts) == ["failed", "passed", "passed", "passed"]


def test_a_long_test_is_not_run_for_a_part_that_is_lost(make_course):
    tests = "[call: count(1), call: count(2), call: count(60000)]"
    right = "def count(n):\n    return sum(1 for _ in range(n))\n"
    course = make_course(f"count: {{points: 1, all_or_nothing: true, tests: {tests}}}", right)
    part = course.part("def count(n):\n    return n + (n == 1)\n")
    assert [test.verdict for test in part.tests] == ["failed", "passed", "not run"]
    assert course.part("def count(n):\n    return n\n").correct
