"""What every medium is told: figures that add up, true costs, and nothing secret."""

import random
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

import pytest

from grader.ci.outcomes import outcomes_of
from grader.findings import Failure, Frame, Note, Violation
from grader.platforms import feedback
from grader.reports.result import result_json
from grader.reports.student import both_pages, student_page
from grader.reports.terminal import show_check
from grader.reports.view.report import student_report
from grader.scoring.marks import Mark, StudentMarks
from grader.scoring.score import score
from grader.spec.policy import Policy
from tests.reports.grades import ASSIGNMENT, COSTLY, DUE, FILE, LATE, WRONG, grade, part
from tests.reports.pages import Page

LATE_COSTS = Policy(due=DUE, late="deduct", late_cost=Fraction(1, 10), renamed=Fraction(1, 3))


def with_scores(*scores, policy=LATE_COSTS, time=None):
    ids = ("average", "total", "receipt", "essay", "discount")
    marks = [Mark("override", id, Fraction(points)) for id, points in zip(ids, scores, strict=True)]
    judged = grade(time=time).judged
    return score(replace(ASSIGNMENT, policy=policy), judged, StudentMarks(tuple(marks)))


def last_column(graded):
    cells = Page(student_page(graded)).texts("td.points")
    return [cell.partition(" /")[0].replace("\N{MINUS SIGN}", "-") for cell in cells]


@pytest.mark.parametrize(
    ("graded", "column"),
    [
        (with_scores(0, "6.75", 0, 0, 0, time=LATE), "0 6.75 0 0 0 -0.67 6.08"),
        (with_scores("20/3", "20/3", "20/3", 0, 0), "6.67 6.67 6.67 0 0 -0.01 20"),
        (with_scores(1, 2, 3, 0, 0, policy=ASSIGNMENT.policy, time=LATE), "1 2 3 0 0 -6 0"),
    ],
)
def test_the_points_column_adds_up(graded, column):
    assert last_column(graded) == column.split()


def test_whatever_the_weights_and_costs_the_figures_add_up():
    chance = random.Random(1)
    for _ in range(100):
        parts = []
        for id in ("average", "total", "receipt"):
            broken = replace(COSTLY, cost=Fraction(chance.randrange(8), 8))
            found = part(id, WRONG, only=["many"], violations=(broken,), renamed=True)
            tests = [replace(t, weight=Fraction(chance.randint(1, 9))) for t in found.tests]
            parts.append(replace(found, tests=tuple(tests)))
        judged = grade(*parts, time=chance.choice([None, LATE])).judged
        marks = StudentMarks((Mark("deduct", "", Fraction(1), "Why."),))
        report = student_report(score(replace(ASSIGNMENT, policy=LATE_COSTS), judged, marks))
        for view in report.parts[:3]:
            assert view.earned - sum(each.points for each in view.deductions) == view.score
        column = [view.score or 0 for view in report.parts]
        assert sum(column) + sum(line.points for line in report.adjustments) == report.score


def costs(*violations, **fields):
    report = student_report(grade(part("total", violations=violations, **fields)))
    return [violation.cost for violation in report.parts[1].violations]


def test_violations_that_share_a_cost_claim_it_once():
    cheaper, same = replace(COSTLY, line=2, cost=Fraction(1, 4)), replace(COSTLY, line=7)
    said = costs(cheaper, COSTLY, same)
    assert said[1] == "This costs 50% of what the part earns: 4.5 points."
    assert ["It costs nothing more" in each for each in said] == [True, False, True]


def test_each_misuse_says_which_tests_it_lost_and_what_they_were_worth():
    def misuse(line, *fails):
        return Violation("abstract", "total", FILE, line, "Opened.", fails=fails)

    said = costs(
        misuse(2, "example"),
        misuse(3, "example"),
        misuse(4, "example", "many"),
        failure=Failure("misuse", "Opened."),
        only=["example", "many"],
    )
    assert said == [
        'This fails the test "example", which costs 3 points.',
        'This fails the test "example" too. That loss is counted once, '
        "with another line that causes it.",
        'This fails the tests "example", "many", which costs 3 more points.',
    ]


def test_a_file_that_python_cannot_run_has_something_to_fix(capsys):
    graded = grade(notes=[Note("syntax", "Syntax error: expected ':'.", FILE, 4)])
    page = Page(student_page(graded))
    assert "nothing to fix" not in page.text
    assert "Python cannot run your file" in page.section("first")
    show_check(graded, public_only=True)
    assert capsys.readouterr().out.count("expected ':'") == 1
    assert "nothing to fix" not in student_page(grade(notes=[Note("skipped", "No.", FILE, 1)]))


def test_an_extension_is_mentioned(capsys):
    marks = StudentMarks((Mark("extend", time=DUE + timedelta(days=2)),))
    graded = grade(marks=marks, time=LATE)
    show_check(graded, public_only=False)
    for shown in (student_page(graded), capsys.readouterr().out):
        assert "extension: your deadline is 2030-03-03 22:00 UTC" in shown
    assert "extension" not in student_page(grade())


def all_that_a_student_sees(graded, folder, capsys):
    show_check(graded, public_only=False)
    platforms = list(feedback.sections(graded)), feedback.notes(graded)
    outcomes = outcomes_of(graded, folder)
    return both_pages(graded)[0], result_json(graded), capsys.readouterr().out, outcomes, platforms


@pytest.mark.parametrize("rule", ["forbid", "abstract"])
def test_the_lines_that_a_secret_test_reached_make_no_difference(rule, tmp_path, capsys):
    def reaching(*lines):
        cost = COSTLY.cost if rule == "forbid" else Fraction(0)
        found = [
            Violation(rule, f"f{n}", FILE, n, f"`f{n}` did.", cost, secret=True) for n in lines
        ]
        misuse = Failure("misuse", found[0].message, traceback=(Frame(FILE, lines[0], "f"),))
        return grade(part("total", None if cost else misuse, violations=tuple(found)))

    one, other = reaching(2), reaching(3, 4, 7)
    seen = all_that_a_student_sees(one, tmp_path, capsys)
    assert seen == all_that_a_student_sees(other, tmp_path, capsys)
    assert "broken during a secret test" in seen[0]
    assert student_report(other).score == other.score < grade().score
    assert "line 7, in f7" in both_pages(other)[1]


def test_the_terminal_does_not_import_jinja2():
    code = "import sys, grader.reports.terminal, grader.gradebook; print('jinja2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
