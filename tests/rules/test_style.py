"""`style`, as a rule and as a part of its own."""

from fractions import Fraction

import pytest

from grader.errors import SpecError, UserError
from grader.feedback.style import explained
from grader.grading.planning import cases_digest
from grader.handout.public import public_plan
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.plan import packages
from grader.planner.stored import dump_plan, load_plan
from grader.reports.plain import violation_text
from grader.reports.view.report import student_report
from grader.rules.style import ruff
from grader.rules.style.rule import require_same_ruff
from grader.rules.style.settings import CHECKS
from grader.scoring.model import Judged
from grader.scoring.score import score

PARTS = """
double:
  points: 10
  style: true
  tests: [{call: double(2), show: public}]
tidy: {points: 10, style: true}
"""
CLEAN = '''\
def double(n: int) -> int:
    """Twice n."""
    return 2 * n
'''
MESSY = """\
def double(N):
    Total=N+N
    Total = Total
    return Total
"""
STARTER = """\
import os,sys
def addUp(a,b):
  Total=0
  return Total
"""


def codes(part):
    return [fault.code for violation in part.violations for fault in violation.faults]


def graded(course, work):
    return score(course.plan.assignment, Judged(Receipt("sam"), course.judge(work)))


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(PARTS, CLEAN)


@pytest.fixture(scope="module")
def alone(make_course):
    """A part of its own, with a starter and no reference."""
    course = make_course(
        "tidy: {points: 10, style: true}", "", files={"specs/hw/starter/work.py": STARTER}
    )
    (course.root / "reference/hw/work.py").unlink()
    return course


@pytest.mark.parametrize(
    ("work", "scores"),
    [
        (CLEAN, [10, 10]),
        (CLEAN.replace("2 * n", "2 * n "), [Fraction(19, 2), 9]),
        (MESSY, [8, 4]),
        (CLEAN + "\n\n" + "x=1\n" * 30, [10, 0]),
        ("", [0, 0]),
        ('"""Nothing."""\nimport os\n\n\ndef double(n):\n    pass\n', [0, 0]),
    ],
)
def test_faults_cost_up_to_the_cap(course, work, scores):
    assert [part.score for part in graded(course, work).parts] == scores


def test_a_rule_covers_the_helpers_that_its_part_uses(course):
    work = CLEAN.replace("2 * n", "Twice(n)") + "\n\n"
    work += CLEAN.replace("double", "Twice") + "\n\n" + CLEAN.replace("double", "Unused")
    rule, whole = course.judge(work).parts
    assert (codes(rule), codes(whole)) == (["N802"], ["N802", "N802"])


@pytest.mark.parametrize(
    "work",
    [
        {"work.py": MESSY, "ruff.toml": "lint.select = []", "pyproject.toml": "[tool.ruff"},
        {"work.py": MESSY.replace("\n", "  # noqa\n")},
        {"work.py": f"# ruff: noqa\n# flake8: noqa\n{MESSY}"},
        {"work.py": f"# ruff: disable[N803, N806, E225]\n{MESSY}"},
        {"work.py": f"__all__ = []\n\n\n{MESSY}"},
        {"_work.py": MESSY},
        {"work.py": f"{MESSY}\n\ndef broken(:\n    pass\n"},
        {"work.py": f"{MESSY}\n\nprint(1,\n2\n"},
    ],
)
def test_a_student_cannot_switch_checks_off(course, work):
    expected = ["ANN001", "ANN201", "D103", "E225", "N803", "N806"]
    assert sorted(codes(course.part(work, "double"))) == expected


def test_the_starters_faults_are_free_wherever_they_go(alone):
    built_on = """\
# My notes.

import os,sys
def addUp(a: int,b: int):
  Total=a
  Total = Total + b
  return Total
"""
    assert codes(alone.part(built_on)) == []
    assert codes(alone.part(built_on.replace("  return", "  b=1\n  return"))) == ["E225"]
    assert codes(alone.part(f"{built_on}\n\nimport os,sys\n")) == ["E402", "E401", "E231"]


@pytest.mark.parametrize("work", [STARTER, f"# Sam\n{STARTER}", STARTER.replace("=", " = "), ""])
def test_only_ones_own_code_earns_points(alone, work):
    assert alone.part(work).tests[0].failure.kind == "not started"


def test_a_syntax_error_is_a_fault_and_hides_no_other(course):
    assert codes(course.part(f"{CLEAN}\n\nx=1\nprint(x))\n", "tidy")) == ["E225", "syntax"]
    assert course.part("def double(n:\n    return 1\n", "tidy").tests[0].failure.kind == "syntax"


def test_a_vast_file_is_not_given_to_ruff(course, monkeypatch):
    monkeypatch.setattr(ruff, "LONGEST_TEXT", 20)
    assert [part.score for part in graded(course, CLEAN).parts] == [8, 0]


def test_each_fault_stands_beside_its_line(course):
    report = student_report(graded(course, MESSY))
    beside = {remark.line: remark.messages for remark in report.files[0].remarks}
    assert "Put one space on each side of `=`." in beside[2][0]
    assert "Write the variable `Total` in lower case" in beside[2][0]
    text = violation_text(report.parts[0].violations[0])
    assert "6 faults of style. Each costs 5%, up to 20%." in text
    assert "Give the parameter `N` a type hint" in text


def test_every_usual_fault_has_words_of_ours():
    for code in (code for check in CHECKS.values() for code in check):
        assert code not in explained(code, "name", "Too long (90 > 79)")
    assert (
        explained("B006", "[]", "Do not use mutable defaults")
        == "Do not use mutable defaults (B006)."
    )


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("ruff.toml", "line-length = 20", ["E501", "N803"]),
        ("ruff.toml", "[lint]\nignore = ['N803']", []),
        ("pyproject.toml", "[tool.ruff.lint]\nselect = ['F']", ["F841"]),
        (
            "pyproject.toml",
            "[tool.ruff]\nexclude = ['*']\nforce-exclude = true\nfix = true",
            ["N803"],
        ),
    ],
)
def test_the_courses_settings_extend_the_checks(make_course, name, text, expected):
    parts = f"tidy: {{points: 1, style: {{checks: [pep8, naming], settings: {name}}}}}"
    course = make_course(parts, "", files={f"specs/hw/{name}": text})
    work = "def double(N, scale=2):\n    spare = 1\n    return scale * N\n"
    assert sorted(codes(course.part(work))) == expected


def test_a_long_function_is_a_fault(make_course):
    course = make_course("tidy: {points: 1, style: {checks: length, statements: 2}}", "")
    (violation,) = course.part("def f():\n" + "    print()\n" * 3).violations
    assert violation.faults[0].message.startswith("`f` has 3 statements, and may have 2.")


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "has no file `ruff.toml`"), ({"specs/hw/ruff.toml": "colour = 1"}, "unknown field")],
)
def test_bad_settings_are_the_authors_fault(make_course, files, cause):
    with pytest.raises(SpecError, match=cause):
        assert make_course("tidy: {points: 1, style: {settings: ruff.toml}}", "", files=files).plan


def test_a_handout_checks_style_too(course, runner):
    plan = load_plan(dump_plan(public_plan(course.plan)), "plan")
    with Judge(plan, runner) as judge:
        found = judge.judge(Submission(Receipt("sam"), {"work.py": MESSY.encode()}))
    assert [part.violations for part in found.parts] == [
        part.violations for part in course.judge(MESSY).parts
    ]


def test_without_ruff_nobody_is_graded(course, runner, monkeypatch):
    plan = course.plan
    monkeypatch.setattr(packages, "is_installed", lambda package: False)
    with pytest.raises(UserError, match="pip install ruff"):
        Judge(plan, runner)


def test_another_ruff_makes_findings_stale(make_course, course, monkeypatch):
    plan = course.plan
    monkeypatch.setattr(ruff, "version", lambda: "9.9.9")
    assert cases_digest(make_course(PARTS, CLEAN).plan) != cases_digest(plan)
    with pytest.raises(UserError, match=r"It has ruff 9\.9\.9"):
        require_same_ruff(plan)
