"""`grader repair`, and what staff and students then see."""

import html
import json
import re
import shutil

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.review.backend import Backend
from grader.spec.course import locate

PARTS = """
clamp:
  points: 2
  tests:
    - {name: small, call: clamp(n), for: "n in [-3, -1, 0, 1, 5]"}
    - {name: large, show: secret, call: clamp(n), for: "n in [77, 78, 500]"}
"""
REFERENCE = "def clamp(n):\n    return sorted([0, n, 77])[1]\n"
STEPWISE = """\
def clamp(n):
    if n < 0:
        return 0
    if n > 77:
        return 77
    return n
"""
CLASS = {
    "class/ann/work.py": STEPWISE.replace("n < 0", "n > 0").replace("\n", "\r\n").encode(),
    "class/bob/work.py": STEPWISE.replace("n < 0", "n > 0").replace(" n", " x").replace("(n", "(x"),
    "class/cyd/work.py": STEPWISE.replace("return 77", "return 76"),
    "class/dee/work.py": STEPWISE.replace("return 0", "return len('<b>right</b>'[:0])"),
    "class/eve/work.py": STEPWISE.replace("return 0", "return len('<b>right</b>'.upper())"),
    "class/fay/work.py": "def clamp(n):\n    pass\n",
}


def grader(root, *arguments, exit_code=0):
    done = CliRunner().invoke(main, [*map(str, arguments), "--course", str(root)])
    assert done.exit_code == exit_code, done.output
    return done.output


def grade(root):
    grader(root, "grade", "hw", root / "class", "--jobs", "1")


def text_of(root, page):
    markup = (root / "reports" / "hw" / page).read_text("utf-8").partition("<body")[2]
    assert "<b>" not in markup
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def student_text(root, id):
    return text_of(root, f"students/{id}/report.html")


def results(root):
    paths = sorted(root.glob("reports/hw/students/*/result.json"))
    return [json.loads(path.read_bytes()) for path in paths]


def show(root, what):
    with (root / "specs" / "hw" / "assignment.yaml").open("a") as spec:
        spec.write(f"repairs: {what}\n")
    grader(root, "report", "hw")


@pytest.fixture(scope="module")
def repaired(make_course):
    root = make_course(PARTS, REFERENCE, files=CLASS).root
    grade(root)
    before = results(root)
    output = grader(root, "repair", "hw", "--jobs", "1")
    assert results(root) == before
    return root, output


@pytest.fixture
def root(repaired, tmp_path):
    return shutil.copytree(repaired[0], tmp_path / "course")


def test_it_writes_each_mended_file_and_says_what_it_did(repaired):
    root, output = repaired
    assert "repaired 4 of 5 wrong parts in 5 hand-ins" in output and "1 not started" in output
    mended = root / "reports" / "hw" / "staff" / "repairs"
    assert sorted(path.name for path in mended.iterdir()) == ["ann", "bob", "cyd", "eve"]
    assert (mended / "ann" / "work.py").read_bytes() == STEPWISE.replace("\n", "\r\n").encode()


def test_staff_see_the_diff_and_a_student_the_line(repaired):
    root, _ = repaired
    sentence = "A change to line 2 alone makes every test of this part pass."
    assert sentence in student_text(root, "ann") and "n < 0" not in student_text(root, "ann")
    staff = text_of(root, "staff/reports/ann.html")
    assert sentence in staff and "+if n < 0:" in staff


def test_the_spec_chooses_what_a_student_sees(root):
    show(root, "diff")
    assert "+if n < 0:" in student_text(root, "ann")
    (root / "specs/hw/assignment.yaml").write_text("title: Homework\nproblems: [work.yaml]\n")
    show(root, "nothing")
    assert "A change to" not in student_text(root, "ann")
    assert "A change to" in text_of(root, "staff/reports/ann.html")


def test_what_only_a_secret_test_shows_never_reaches_the_student(root):
    show(root, "diff")
    assert "+return 77" in text_of(root, "staff/reports/cyd.html")
    assert "change" not in student_text(root, "cyd")


def test_a_classmates_code_never_reaches_a_student(root):
    show(root, "diff")
    assert "[:0]" in text_of(root, "staff/reports/eve.html")  # as dee wrote it
    assert "A change to line 3" in student_text(root, "eve")
    assert "[:0]" not in student_text(root, "eve")


def test_the_class_page_lists_near_misses_and_groups_the_same_repair(repaired):
    page = text_of(repaired[0], "index.html")
    near, _, same = page.partition("Near misses")[2].partition("The same repair")
    assert all(id in near for id in ("ann", "bob", "cyd"))
    assert re.search(r"2\s*clamp: a change of 1 token\s*ann.*\+if n < 0:\s*bob", same, re.DOTALL)


def test_the_review_page_gets_the_diff(root):
    students = Backend(locate("hw", root)).whole_class()["students"]
    assert students[0]["parts"]["clamp"]["repair"]["diff"] == [
        {"sign": "-", "code": "if n > 0:"},
        {"sign": "+", "code": "if n < 0:"},
    ]


def test_a_repair_goes_when_the_work_changes_and_stays_when_it_does_not(root):
    (root / "class" / "ann" / "work.py").write_text("def clamp(n):\n    return n\n")
    grade(root)
    assert "A change to" not in text_of(root, "staff/reports/ann.html")
    assert not (root / "reports" / "hw" / "staff" / "repairs" / "ann").exists()
    assert "A change to line 2" in student_text(root, "bob")


def test_changed_tests_must_be_graded_first(root):
    spec = root / "specs" / "hw" / "work.yaml"
    spec.write_text(spec.read_text().replace("-3, ", ""))
    assert "Run `grader grade hw PATH` first" in grader(root, "repair", "hw", exit_code=2)
    assert "A change to" not in student_text(root, "ann")


def test_repairs_are_the_same_with_more_jobs_and_without_the_hand_ins(repaired, root, run_grader):
    def records(course):
        paths = course.glob("reports/hw/staff/repaired/*")
        return {path.name: path.read_bytes() for path in paths}

    shutil.rmtree(root / "class")
    shutil.rmtree(root / "reports" / "hw" / "staff" / "repaired")
    done = run_grader("repair", "hw", "--course", root, "--jobs", "2", "--no-cache")
    assert done.returncode == 0, done.stderr
    assert records(root) == records(repaired[0])
