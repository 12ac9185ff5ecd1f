import re
from pathlib import Path

import pytest

from grader.errors import SpecError
from grader.handout.public import public_plan
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.planner.stored import dump_plan, load_plan
from grader.reports.student import student_page
from grader.rules.growth_bound import parse_bound
from grader.scoring.model import Judged
from grader.scoring.score import score

SPEC = """
search:
  points: 2
  call: search(xs, x)
  tests: [{for: "xs, x in [(list(range(0, 10, 2)), x) for x in range(-1, 10)]", show: public}]
  growth:
    at_most: log n
    for: xs, x in [(list(range(0, 2 * n, 2)), x) for x in (0, n // 3 * 2, 2 * n - 2, n + 1)]
order:
  points: 2
  call: order(xs)
  tests: [{for: "xs in lists(9, range(30))"}]
  growth: {at_most: n log n, for: "xs in [random.sample(range(4 * n), n)]"}
repeats:
  points: 2
  call: repeats(xs)
  tests: [{for: "xs in lists(9, range(9))"}]
  growth: {at_most: n, for: "xs in [random.sample(range(4 * n), n)]"}
"""
TEXT = Path(__file__).with_name("growth_solutions.txt").read_text("utf-8")
SOLUTIONS = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", TEXT, re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def course(make_course):
    names = ("search right: iterative", "order right: sorted", "repeats right: sizes")
    return make_course(SPEC, "".join(SOLUTIONS[name] for name in names))


def judged(course, work, id="search"):
    return course.judge(work, parts=[id]).parts[0]


def test_there_are_enough_solutions():
    assert sum(" right: " in name for name in SOLUTIONS) >= 30
    assert sum(" slow: " in name for name in SOLUTIONS) >= 30


@pytest.mark.slow
@pytest.mark.parametrize("name", SOLUTIONS)
def test_solutions_in_many_styles(course, name):
    part = judged(course, SOLUTIONS[name], name.split()[0])
    assert part.correct
    assert ["too slow" in found.message for found in part.violations] == [True] * ("slow:" in name)


def test_the_report_names_the_line_and_draws_the_curves(course):
    findings = course.judge(SOLUTIONS["search slow: a range check by max"], parts=["search"])
    (found,) = findings.parts[0].violations
    assert found.line == 3 and "Most of the work is on line 3" in found.message
    assert [size for size, _, _ in found.chart.points] == [16, 64, 256, 1024, 4096]
    grade = score(course.plan.assignment, Judged(Receipt("sam"), findings))
    assert grade.score == 1
    assert "Allowed: log n" in student_page(grade)


def test_giving_up_on_large_inputs_is_not_speed(course):
    work = "def search(xs, x): return xs.index(x) if len(xs) < 9 and x in xs else -1"
    (found,) = judged(course, work).violations
    assert "right on large inputs too. For n = 16" in found.message
    assert judged(course, "def search(xs, x): return -1").violations == ()


def test_a_handout_judges_growth_too(course, runner):
    plan = load_plan(dump_plan(public_plan(course.plan)), "The plan")
    with Judge(plan, runner) as judge:
        for name, broken in (("search right: bisect", 0), ("search slow: index", 1)):
            work = Submission(Receipt("sam"), {"work.py": SOLUTIONS[name].encode()})
            assert len(judge.judge(work, parts=["search"]).parts[0].violations) == broken


def test_set_up_is_not_counted(make_course):
    spec = """
        has:
          points: 1
          setup: table = build(n)
          call: has(table, -1)
          growth: 1
          tests: [for: "n in [3]"]
    """
    work = "def build(n): return {}(i for i in range(n))\ndef has(table, x): return x in table"
    course = make_course(spec, work.format("set"))
    assert [len(course.part(work.format(kind)).violations) for kind in ("set", "list")] == [0, 1]


@pytest.mark.parametrize(
    ("text", "powers"),
    [("O(n log n)", (1, 1)), ("n**2", (2, 0)), ("sqrt(n)", (0.5, 0)), ("log^2 n", (0, 2))],
)
def test_bounds_as_people_write_them(text, powers):
    bound = parse_bound(text)
    assert (bound.power, bound.log_power) == powers


@pytest.mark.parametrize(
    ("growth", "cause"),
    [
        ("fast", "is not a bound"),
        ("n", "Give a `for`"),
        ("{at_most: n, for: n in range(3)}", "is the size"),
        ("{at_most: n, for: x in nope(n)}", "`nope` is not defined"),
        ("{at_most: n, for: x in range(n), sizes: [5, 6, 7, 8]}", "Growth cannot be told"),
    ],
)
def test_a_rule_that_cannot_be_measured_is_refused(make_course, growth, cause):
    spec = f"f: {{points: 1, call: f(x), growth: {growth}, tests: [for: x in range(2)]}}"
    with pytest.raises(SpecError, match=cause):
        _ = make_course(spec, "f = abs").plan
