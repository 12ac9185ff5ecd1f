import io
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from grader.findings import Failure, Frame, Grid
from grader.reports.plain import verdict_text, violation_text
from grader.reports.rows import row_of
from grader.reports.terminal import progress, show_check, show_class
from grader.reports.view.report import student_report
from tests.reports.grades import ASSIGNMENT, COSTLY, FILE, NOT_STARTED, WRONG, grade, part


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_failure_in_plain_text():
    failure = Failure(
        "wrong",
        "The output differs.",
        advice="Mind the spaces.",
        call="show(table)",
        grids=(Grid("table", tuple(map(tuple, ["1001", "0000", "0020", "0000"])), ((0, 3),), 2),),
        about="output",
        expected="a b\nend\n",
        actual="a b \nend\n",
        traceback=(Frame(FILE, 4, "total"),),
    )
    total = student_report(grade(part("total", failure))).parts[1]
    assert verdict_text(total.lead).splitlines() == [
        "The output differs.",
        "",
        "Call      | show(table)",
        "table     |  1  0 | 0 [1]",
        "          |  0  0 | 0  0",
        "          | ------+------",
        "          |  0  0 | 2  0",
        "          |  0  0 | 0  0",
        "          | Look at the cells in [brackets].",
        "Expected  | a b",
        "          | end",
        "Yours     | a b·",
        "          |    ^",
        "          | end",
        "          (· is a space)",
        "Where     | shop.py, line 4, in total",
        "          |     return sum(prices[1:])",
        "",
        "Mind the spaces.",
    ]


def test_a_violation_in_plain_text():
    total = student_report(grade(part("total", violations=(COSTLY,)))).parts[1]
    assert violation_text(total.violations[0]).splitlines() == [
        "`sum` is not allowed. This costs 50% of what the part earns: 4.5 points.",
        "",
        "Where     | shop.py, line 4, in total",
        "          |     return sum(prices[1:])",
    ]


def test_check_shows_one_thing_in_full_and_the_rest_in_a_line_each(capsys):
    other = Failure("wrong", "No tax.", call="receipt(9)")
    graded = grade(
        part("average", renamed=True),
        part("total", WRONG, only=["example"]),
        part("receipt", other),
    )
    show_check(graded, public_only=False)
    shown = capsys.readouterr().out
    assert "  FAIL  total     6 / 9   1 of 3 tests failed\n" in shown
    assert "Fix this first: total" in shown
    assert "  Expected  | 3\n  Yours     | 2\n" in shown
    assert "  - receipt: No tax.\n" in shown
    assert "receipt(9)" not in shown
    assert "name was changed, which costs 50%. (-3)" in shown
    assert shown.endswith("Score: 10 / 20, with 2 points waiting for a marker\n")


def test_parts_that_need_the_same_thing_share_a_line(capsys):
    unwritten = (part(id, replace(NOT_STARTED, message=id)) for id in ("average", "receipt"))
    other = replace(WRONG, call="discount(5)")
    show_check(grade(part("total", WRONG), part("discount", other), *unwritten), public_only=False)
    assert (
        "Then\n  - `discount(5)` gives `2`, not `3`.\n  - average, receipt: Not started.\n"
    ) in capsys.readouterr().out


@pytest.mark.parametrize("failure", [None, WRONG])
def test_a_public_check_says_that_more_tests_will_run(capsys, failure):
    show_check(grade(part("total", failure)), public_only=True)
    shown = capsys.readouterr().out
    assert "More tests will run" in shown
    assert ("The public tests passed." in shown) == (failure is None)
    assert "Score" not in shown


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("utf-8", ["é漢·", "   ^"]),
        ("cp1252", [r"é\u6f22·", "       ^"]),
        ("ascii", [r"\xe9\u6f22_", "          ^"]),
    ],
)
def test_the_marks_line_up_on_any_console(monkeypatch, encoding, lines):
    console = io.TextIOWrapper(io.BytesIO(), encoding=encoding, errors="strict", newline="\n")
    monkeypatch.setattr(sys, "stdout", console)
    failure = Failure("wrong", "Über", about="output", expected="é漢\n", actual="é漢 \n")
    show_check(grade(part("total", failure)), public_only=False)
    shown = console.buffer.getvalue().decode(encoding)
    assert f"Yours     | {lines[0]}\n            | {lines[1]}\n" in shown


def test_a_regrade_says_whose_scores_moved(capsys):
    wrong = part("total", WRONG)
    before = [grade(wrong, id="up"), grade(id="down"), grade(id="same"), grade(id="lost")]
    after = [grade(id="up"), grade(wrong, id="down"), grade(id="same"), grade(id="lost", error="x")]
    rows = list(map(row_of, [*after, grade(id="new")]))
    show_class(ASSIGNMENT, rows, Path("out"), list(map(row_of, before)))
    shown = capsys.readouterr().out
    assert (
        "3 scores moved since the last run\n"
        "  - down: 19 -> 10 (-9 in total)\n"
        "  - lost: 19 -> error\n"
        "  - up: 10 -> 19 (+9 in total)\n"
    ) in shown
    assert "Grader error, so no score (1): lost" in shown
    assert shown.endswith(f"Open {Path('out', 'index.html')}\n")


@pytest.mark.parametrize("kind", [Terminal, io.StringIO])
def test_only_a_terminal_gets_a_bar(monkeypatch, kind):
    monkeypatch.setattr(sys, "stderr", kind())
    with progress(2) as advance:
        advance()
        advance()
    shown = sys.stderr.getvalue()
    assert "2/2" in shown if kind is Terminal else not shown
