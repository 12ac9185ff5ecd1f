import keyword
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.findings import Failure, Frame, Grid, Note, Violation
from grader.reports.fixes import to_fix
from grader.reports.highlight import highlighted
from grader.reports.rows import row_of
from grader.reports.student import both_pages, student_page
from grader.scoring.marks import Mark, StudentMarks
from tests.reports.grades import COSTLY, FILE, LATE, WRONG, changed, grade, part
from tests.reports.pages import Page

CRASH = Failure(
    "error",
    "`average` divided by zero.",
    advice="Think of the empty list.",
    call="average([])",
    typed="yes\n",
    printed="starting\n",
    traceback=(Frame(FILE, 7, "average"), Frame(FILE, 4, "total")),
    snippet="print(average([]))",
)


def page(*parts, **options):
    return Page(student_page(grade(*parts, **options)))


def test_the_score_comes_first_and_then_the_root_cause():
    shown = page(part("average", CRASH, caused_by="total"), part("total", WRONG))
    assert shown.texts("p.score") == ["4 of 20 points"]
    assert shown.texts("h2")[0] == "Fix this first"
    assert "total([1, 2])" in shown.section("first")
    assert "This mistake also breaks average." in shown.section("first")
    assert "average([])" not in shown.section("first")
    assert (shown.texts("mark.wanted")[0], shown.texts("mark.given")[0]) == ("3", "2")


def test_right_work_has_nothing_to_fix():
    shown = page()
    assert shown.section("first") is None
    assert "A marker has yet to decide 2 more points." in shown.text


def test_a_failure_shows_all_that_is_known():
    first = page(changed(part("average", CRASH), hint="Count `prices`.")).section("first")
    for piece in (
        "average divided by zero.",
        "Typedyes",
        "Printedstarting",
        "shop.py, line 7, in averagereturn total(prices) / len(prices)",
        "Think of the empty list.",
        "Count prices.",
        "print(average([]))",
        "grader check --part average",
    ):
        assert piece in first


def test_only_a_public_test_can_be_run_again():
    assert "grader check" not in page(part("total", WRONG, only=["many"])).text


def test_every_deduction_and_comment_is_shown():
    marks = (
        Mark("deduct", "", Fraction(1), "No work shown."),
        Mark("mark", "essay", Fraction(3, 2), "Say more."),
    )
    shown = page(part("total", violations=(COSTLY,), renamed=True), marks=StudentMarks(marks))
    amounts = [text.split()[0] for text in shown.texts("p.deduction")]
    assert amounts == [f"\N{MINUS SIGN}{points}" for points in (4.5, 2.25)]
    assert shown.texts("tr.adjustment") == ["From the staffNo work shown.\N{MINUS SIGN}1"]
    assert "Say more." in shown.texts("blockquote")[0]


def test_a_waived_rule_is_not_said_to_cost():
    waiver = StudentMarks((Mark("waive design", "total"),))
    assert "costs no points" in page(part("total", violations=(COSTLY,)), marks=waiver).text


def test_misuse_that_fails_a_test_is_a_thing_to_fix_and_not_a_free_note():
    misuse = [Violation("abstract", "total", FILE, line, f"Opened at {line}.") for line in (4, 7)]
    graded = grade(part("total", Failure("misuse", "Opened at 4."), violations=tuple(misuse)))
    shown = Page(student_page(graded))
    assert "costs no points" not in shown.text
    assert len(shown.find("li.bad")) == 2
    assert [fix.message for fix in to_fix(graded)] == ["Opened at 4.", "Opened at 7."]
    assert "note" not in {flag.need for flag in row_of(graded).flags}


def test_follow_through_is_explained():
    shown = page(changed(part("average", WRONG, caused_by="total"), followed_through=True))
    assert "You keep this test's points" in shown.text
    assert "Fix total first." in shown.text


@pytest.mark.parametrize(
    ("rows", "columns", "block", "edges"), [(4, 4, 2, 4), (9, 9, 3, 18), (4, 4, 0, 0), (4, 6, 2, 8)]
)
def test_a_grid_has_blocks_only_when_it_says_so(rows, columns, block, edges):
    grid = Grid("table", (tuple(map(str, range(columns))),) * rows, ((1, 2),), block)
    failure = Failure("wrong", "No.", grids=(grid,))
    shown = page(part("total", failure, only=["many"]))
    copies = len(shown.find("table.grid"))
    assert len(shown.find("td.edge")) == edges * copies
    assert shown.texts("td.marked") == ["2"] * copies
    assert "Look at row 1, column 2." in shown.text


def test_findings_stand_beside_their_lines_and_every_link_lands():
    notes = [Note("skipped", "Line 1 was skipped.", FILE, 1), Note("syntax", "Gone.", FILE, 99)]
    shown = page(part("average", CRASH), part("total", violations=(COSTLY,)), notes=notes)
    assert shown.texts("li.noted") == ["# A tillLine 1 was skipped."]
    (line,) = shown.texts("li.bad")
    assert line.startswith("    return sum(prices[1:])")
    assert "sum is not allowed." in line
    ids = [each["id"] for each in shown.elements if "id" in each]
    assert len(ids) == len(set(ids))
    assert {each["href"] for each in shown.find("a")} <= {f"#{id}" for id in ids}


def test_public_tests_alone_promise_no_points():
    shown = Page(student_page(grade(part("total", WRONG, only=["example"])), public_only=True))
    assert shown.texts("p.score") == ["11 of 12 public tests passed"]
    assert "More tests will run" in shown.text
    assert not shown.find("td.points")


def test_an_error_is_no_score():
    shown = page(error="Out of processes.")
    assert not shown.find("p.score")
    assert "not your fault" in shown.text


def test_rejected_work_still_gets_its_feedback():
    shown = page(part("total", WRONG), time=LATE)
    assert shown.texts("h2")[:2] == ["Not accepted", "Fix this first"]
    assert "it would earn 10 points" in shown.text


def test_the_staff_view_adds_identity_and_times():
    graded = grade(time=LATE, origin="ada_7.zip")
    (panel,) = Page(student_page(graded, staff=True)).texts("aside.staff")
    for piece in ("ada_7.zip", "2030-03-02 09:30 UTC", "2030-03-01 22:00 UTC"):
        assert piece in panel
    assert not Page(student_page(graded)).find("aside.staff")


@pytest.mark.parametrize(
    "graded",
    [
        grade(),
        grade(part("total", WRONG, only=["many"], behaviour="a")),
        grade(part("total", replace(CRASH, printed="only for staff"), only=["hidden"])),
        grade(error="Out of processes."),
    ],
)
def test_sharing_work_between_the_two_pages_changes_neither(graded):
    assert both_pages(graded) == (student_page(graded), student_page(graded, staff=True))


def test_highlighting():
    source = 'def f(x):  # if "\n    return """a\n# b""" + \'it\\\'s\' < 12\n"open\nx1 = iffy'
    shown = Page("".join(f"<p>{line}</p>" for line in highlighted(source)))
    assert [(span["class"], span["text"]) for span in shown.find("span")] == [
        ("k", "def"),
        ("d", "f"),
        ("c", '# if "'),
        ("k", "return"),
        ("s", '"""a'),
        ("s", '# b"""'),
        ("s", "'it\\'s'"),
        ("n", "12"),
        ("s", '"open'),
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from([*"'\"\\\n#<>& 1x;", "'''", "&quot;", *keyword.kwlist[:9], "def "]))
)
def test_highlighting_keeps_every_line_as_it_is(pieces):
    source = "".join(pieces)
    shown = Page("".join(f"<p>{line}</p>" for line in highlighted(f"{source}\n")))
    assert shown.texts("p") == source.split("\n")
