"""Whatever a student writes stays text, and whatever is secret stays with staff."""

import csv
import json
from dataclasses import replace

import pytest

from grader.findings import Failure, Frame, Grid, Note
from grader.intake.model import Person
from grader.records import to_json
from grader.reports.folder import ReportFolder
from grader.reports.student import student_page
from grader.reports.terminal import show_check, show_class
from grader.reports.visibility import student_view
from tests.reports.grades import ASSIGNMENT, COSTLY, FILE, SECRET, essay, grade, part
from tests.reports.pages import Page

MARKUP = "\"'></code></pre></title><script>alert(1)</script><img src=x onerror=alert(1)>`<b>`"
CONTROLS = "\x1b[2J\x1b]0;x\x07\x9b31m\r\x00\x08\u202e\u2066\u2028\ud800"
NASTY = f"=1+1 {MARKUP} {CONTROLS}\n::error::forged"


def filled_with(text, file=FILE):
    return Failure(
        "error",
        text,
        advice=text,
        call=text,
        grids=(Grid(text, ((text,),), ((0, 0),)),),
        typed=text,
        expected=f"{text}1",
        actual=f"2{text}",
        printed=text,
        traceback=(Frame(file, 1, text),),
        snippet=text.replace("\n", " "),
    )


HOSTILE = grade(
    part("total", filled_with(NASTY, NASTY), behaviour=NASTY, file=NASTY),
    part("receipt", violations=(replace(COSTLY, message=NASTY, function=NASTY, file=NASTY),)),
    essay(NASTY),
    id="=a'#%&b",
    name=NASTY,
    origin=NASTY,
    notes=[Note("renamed", NASTY, NASTY, 1)],
    sources={NASTY: NASTY},
)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = ReportFolder(tmp_path_factory.mktemp("hostile"))
    grades = (HOSTILE, grade(id="b", refusal=NASTY), grade(id="c", error=NASTY))
    folder.finish(ASSIGNMENT, list(map(folder.save, grades)), [Person(NASTY, email="@x")])
    return folder


def assert_printable(text):
    assert {character for character in text if not character.isprintable()} <= {"\n", "\t"}


def test_pages_hold_no_markup_from_a_student(written):
    paths = sorted(written.root.rglob("*.html"))
    assert len(paths) == 7
    for path in paths:
        html = path.read_text(encoding="utf-8")
        page = Page(html)
        assert_printable(html)
        assert len(page.find("script")) == (path.name == "index.html")
        assert not page.find("img") + page.find("b")
        assert not any("onerror" in element for element in page.elements)
        assert ("<script>alert(1)</script>" in page.text) == (path.parent.name != "c")


def test_the_class_page_links_to_an_odd_id(written):
    page = Page((written.root / "index.html").read_text(encoding="utf-8"))
    assert "staff/reports/%3Da%27%23%25%26b.html" in {link["href"] for link in page.find("a")}


def test_the_sheet_holds_no_formula(written):
    text = (written.root / "grades.csv").read_text(encoding="utf-8")
    rows = list(csv.reader(text.splitlines()))
    assert_printable(text)
    assert [row[0] for row in rows[1:]] == ["'=a'#%&b", "b", "c", "'@x"]
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_json_and_records_keep_the_text_exactly(written):
    result = json.loads((written.root / "students" / HOSTILE.id / "result.json").read_bytes())
    assert result["parts"][1]["tests"][0]["failure"]["printed"] == NASTY
    assert written.load(HOSTILE.id).judged == HOSTILE.judged


def test_the_terminal_gets_no_control_code_and_no_command(written, capsys):
    show_check(HOSTILE, public_only=False)
    show_class(ASSIGNMENT, written.rows(), written.root, [], written.missing())
    shown = capsys.readouterr().out
    assert_printable(shown)
    assert r"\x1b[2J" in shown
    assert not any(line.lstrip().startswith("::") for line in shown.splitlines())


@pytest.mark.parametrize(
    "graded",
    [
        grade(part("total", filled_with(SECRET), only=["hidden"], behaviour=SECRET)),
        grade(error=f"The validator crashed on {SECRET}."),
    ],
)
def test_a_secret_reaches_staff_alone(graded, tmp_path, capsys):
    ReportFolder(tmp_path).save(graded)
    show_check(graded, public_only=False)
    seen = [path.read_text(encoding="utf-8") for path in (tmp_path / "students/ada").iterdir()]
    seen += [capsys.readouterr().out, student_page(graded), to_json(student_view(graded))]
    assert [SECRET in text for text in seen] == [False] * 5
    assert SECRET in (tmp_path / "staff/reports/ada.html").read_text(encoding="utf-8")


def test_a_secret_test_keeps_its_name_and_verdict_but_not_its_counts():
    view = student_view(grade(part("total", filled_with("x"))))
    shown, _, hidden = view.parts[1].findings.tests
    assert (shown.cases, shown.failed_cases) == (40, 7)
    assert (hidden.name, hidden.verdict) == ("hidden", "failed")
    assert (hidden.cases, hidden.failed_cases) == (0, 0)
