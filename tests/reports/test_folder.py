import csv
import pickle
from dataclasses import replace
from fractions import Fraction

import pytest

from grader.errors import UserError
from grader.findings import Note
from grader.intake.model import Person
from grader.reports.class_page import class_page
from grader.reports.folder import ReportFolder
from grader.reports.rows import row_of
from grader.reports.view.charts import histogram
from grader.scoring.marks import Mark, StudentMarks
from tests.reports.grades import ASSIGNMENT, COSTLY, LATE, NOT_STARTED, VAGUE, WRONG, grade, part
from tests.reports.pages import Page

STALE = StudentMarks((Mark("mark", "essay", Fraction(1), work="an earlier answer"),))
CLASS = [
    grade(id="ada", marks=STALE),
    grade(part("total", replace(WRONG, call="total([1, 2, 3, 4])"), behaviour="skips"), id="bo"),
    grade(
        part("total", WRONG, behaviour="skips"),
        part("average", WRONG, behaviour="low", caused_by="total"),
        id="Cy",
    ),
    grade(
        part("total", replace(WRONG, message="It doubles.", actual=None), behaviour="doubles"),
        part("receipt", NOT_STARTED, behaviour="none", violations=(VAGUE,)),
        id="di.v2",
        notes=[Note("ambiguous", "Either a.py or b.py."), Note("renamed", "Found as x.py.")],
    ),
    grade(id="ed", error="Traceback:\n  somewhere\nOut of processes."),
    grade(id="flo", refusal="RAR is not accepted."),
    grade(id="gus", time=LATE),
]
ABSENT = Person("Hal Example", username="hal")


def write(root):
    folder = ReportFolder(root)
    folder.finish(ASSIGNMENT, [folder.save(each) for each in reversed(CLASS)], [ABSENT])
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("class"))


@pytest.fixture(scope="module")
def page(folder):
    return Page((folder.root / "index.html").read_text(encoding="utf-8"))


def test_the_sheet(folder):
    with (folder.root / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert [",".join(row[:1] + row[2:10]) for row in rows] == [
        "id,status,score,max_score,average,total,receipt,essay,discount",
        "ada,graded,20,20,6,9,3,1,1",
        "bo,graded,10,20,6,0,3,,1",
        "Cy,graded,4,20,0,0,3,,1",
        "di.v2,graded,7,20,6,0,0,,1",
        "ed,error,,20,,,,,",
        "flo,rejected,0,20,0,0,0,0,0",
        "gus,rejected,0,20,6,9,3,,1",
        "hal,missing,,20,,,,,",
    ]
    assert (rows[0][1], rows[-1][1]) == ("name", "Hal Example")
    assert len(set(map(len, rows))) == 1


def test_what_was_saved_comes_back(folder):
    assert list(folder.stored()) == [each.judged for each in CLASS]
    assert folder.rows() == [pickle.loads(pickle.dumps(folder.save(each))) for each in CLASS]
    assert folder.missing() == [ABSENT]


def test_checksums_tell_a_lost_or_changed_file(tmp_path):
    folder = write(tmp_path)
    before = {id: folder.checksums(id) for id in ("ada", "bo", "Cy")}
    (tmp_path / "students/bo/result.json").unlink()
    (tmp_path / "staff/reports/Cy.html").write_bytes(b"<html>")
    assert [id for id in before if folder.checksums(id) != before[id]] == ["bo", "Cy"]


def test_a_second_run_writes_the_same_bytes(folder, tmp_path):
    def contents(root):
        files = (path for path in root.rglob("*") if path.is_file())
        return {path.relative_to(root): path.read_bytes() for path in files}

    assert contents(write(tmp_path).root) == contents(folder.root)


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"format": 1, "rows": [{}]}', b"\xff\xfe\xfd"])
def test_damaged_records(tmp_path, damage):
    folder = write(tmp_path)
    (tmp_path / "staff/class.json").write_bytes(damage)
    (tmp_path / "staff/judged/bo.json").write_bytes(damage)
    assert folder.rows() == []
    with pytest.raises(UserError, match=r"bo\.json is damaged.*grader grade"):
        list(folder.stored())


@pytest.mark.parametrize(
    "start", [b'{"format":2,', b'{"format":2,"judged":0,"rows":0}', b'{"format":1,"novelty":1,']
)
def test_a_newer_graders_record_says_to_update(tmp_path, start):
    folder = write(tmp_path)
    for path in (tmp_path / "staff/class.json", tmp_path / "staff/judged/bo.json"):
        path.write_bytes(path.read_bytes().replace(b'{"format":1,', start))
    for read in (folder.rows, lambda: folder.load("bo")):
        with pytest.raises(UserError, match="update the grader") as refusal:
            read()
        assert "damaged" not in str(refusal.value)


@pytest.mark.parametrize("id", ["nobody", "../class", ""])
def test_an_unknown_id_is_a_clear_error(folder, id):
    with pytest.raises(UserError, match="ID"):
        folder.load(id)


def test_an_empty_class(tmp_path):
    folder = ReportFolder(tmp_path)
    assert (folder.rows(), list(folder.stored())) == ([], [])
    folder.finish(ASSIGNMENT, [])
    assert "Hand-ins0" in Page((tmp_path / "index.html").read_text(encoding="utf-8")).text


def test_what_needs_a_person(page):
    assert page.texts("summary")[:9] == [
        "1 Grader error, so no score",
        "1 Could not be read",
        "1 Rejected by policy",
        "1 Unclear which file to grade",
        "1 Changed since it was marked",
        "3 Waiting for a marker",
        "1 Renamed a file",
        "1 Notes at no cost",
        "1 Nothing handed in",
    ]
    for detail in ("ed Out of processes.", "It would earn 19.", "hal Hal Example", "says nothing"):
        assert detail in page.section("needs")


def test_mistakes_are_root_causes_grouped_by_behaviour_with_the_smallest_input(page):
    assert page.texts("summary")[9:] == [
        "2 total([1, 2]) gives 2, not 3.",
        "1 In total: It doubles.",
    ]
    assert page.texts("ul.names")[-2:] == ["boCy", "di.v2"]
    assert "total([1, 2])" in page.section("mistakes")
    assert "total([1, 2, 3, 4])" not in page.section("mistakes")


def test_a_costly_rule_is_one_mistake_whatever_the_function_s_name():
    def breaks(id, function):
        broken = replace(COSTLY, function=function, message=f"`{function}` uses `sum`.")
        return row_of(grade(part("total", violations=(broken, broken, VAGUE)), id=id))

    page = Page(class_page(ASSIGNMENT, [breaks("ada", "total"), breaks("bo", "add")], ()))
    assert page.texts("summary")[-1] == "2 In total: A function uses sum."
    assert "says nothing" not in page.section("mistakes")


def test_figures_count_graded_hand_ins_only(page):
    assert page.texts("td.points") == ["75%", "25%", "75%", "100%"]
    assert "Median8.5 / 20Mean10.25 / 20" in page.text
    assert "code: full" in page.texts("footer")[0]


def test_every_score_falls_in_one_bar():
    scores = list(map(Fraction, ("0", "9.99", "10", "100", "105")))
    bars = [bar.label for bar in histogram(scores, Fraction(100))]
    assert [bar for bar in bars if not bar.endswith(" 0 students")] == [
        "0 to under 10 points: 2 students",
        "10 to under 20 points: 1 student",
        "100 to under 110 points: 2 students",
    ]
