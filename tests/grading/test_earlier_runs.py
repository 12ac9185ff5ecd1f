"""A run of `grade` on a folder that other runs have written, or are writing."""

import json
import shutil
import threading

import pytest

from grader.errors import GraderError
from grader.gradebook import Gradebook
from grader.grading.judging import LocalJudging, Timing
from grader.grading.slowest import time_report
from grader.language.loader import load_assignment
from grader.reports.folder import ReportFolder
from grader.spec.course import locate
from tests.conftest import write_files

RIGHT = "def half(n):\n    return n // 2\n"
PARTLY = "def half(n):\n    return min(n // 2, 3)\n"
PARTS = """
half:
  points: 6
  tests:
    - {name: small, call: half(4)}
    - {name: large, call: half(4040)}
"""


@pytest.fixture
def course(make_course):
    return make_course(PARTS, RIGHT).root


@pytest.fixture
def grade(course, command):
    def run(folder, *flags, **works):
        write_files(course / folder, {f"{id}/work.py": work for id, work in works.items()})
        return command(course, "grade", course / folder, *flags)

    return run


def scores(course):
    """As the class record and every result.json both have them."""
    out = course / "reports/hw"
    rows = {row.id: row.score for row in ReportFolder(out).rows()}
    results = out.glob("students/*/result.json")
    assert {path.parent.name: json.loads(path.read_bytes())["score"] for path in results} == rows
    return rows


def before_judging(monkeypatch, action):
    judge = LocalJudging.judge

    def patched(self, request):
        action(request.submission.receipt.id)
        return judge(self, request)

    monkeypatch.setattr(LocalJudging, "judge", patched)


def test_a_second_sections_namesake_is_kept_apart_and_keeps_the_new_id(course, grade):
    grade("one", jsmith=RIGHT, ann=RIGHT)
    assert "jsmith-two (not jsmith)" in grade("two", jsmith=PARTLY, bob=RIGHT).stderr
    expected = {"ann": 6, "bob": 6, "jsmith": 6, "jsmith-two": 3}
    assert scores(course) == expected
    for again in (["two/jsmith"], ["one"], ["two", course / "one"]):
        assert grade(*again).stderr == ""
        assert scores(course) == expected


def test_late_work_replaces_and_says_so(course, grade):
    grade("class", jsmith=PARTLY, ann=RIGHT)
    assert "jsmith (was in class)" in grade("late", jsmith=RIGHT).stderr
    assert scores(course) == {"ann": 6, "jsmith": 6}


def test_another_section_in_the_same_folder_replaces_nobody_in_silence(course, grade):
    grade("class", jsmith=RIGHT, ann=RIGHT, bob=RIGHT)
    shutil.rmtree(course / "class")
    assert "jsmith (most others" in grade("class", jsmith=PARTLY, cyd=RIGHT, dee=RIGHT).stderr


def test_ids_that_differ_in_case_share_no_mark(course, grade):
    grade("one", Ann=RIGHT)
    write_files(course, {"marks/hw.csv": "student,part,points,comment\nAnn,half,1,Agreed.\n"})
    grade("two", ann=RIGHT)
    assert scores(course) == {"Ann": 1, "ann-two": 6}


@pytest.mark.parametrize("name", ["large", "renamed"])
def test_a_new_weight_and_secret_reach_those_not_graded_again(course, grade, name):
    grade("class", ann=PARTLY, bob=PARTLY)
    spec = course / "specs/hw/work.yaml"
    edited = spec.read_text().replace("small,", "small, weight: 2,")
    spec.write_text(edited.replace("large,", f"{name}, show: secret,"))
    assert "run `grader grade` on them again: bob" in grade("class/ann").stderr
    assert scores(course) == {"ann": 4, "bob": 4}
    for path in course.glob("reports/hw/students/*/*"):
        assert "4040" not in path.read_text("utf-8")
    assert "Judged by earlier tests" in (course / "reports/hw/index.html").read_text("utf-8")
    assert grade("class").stderr == ""


def test_a_damaged_class_record_drops_no_section(course, grade):
    grade("one", ann=RIGHT, bob=PARTLY)
    (course / "reports/hw/staff/class.json").write_text("{")
    grade("two", cyd=RIGHT, dee=RIGHT)
    assert scores(course) == {"ann": 6, "bob": 3, "cyd": 6, "dee": 6}


def test_losing_both_copies_of_the_settings_says_what_to_do(course, grade):
    grade("class", ann=RIGHT)
    write_files(course / "reports/hw/staff", {"class.json": "{", "settings.json": "{"})
    assert "with the --due and --roster" in grade("class").stderr
    (course / "reports/hw/staff/settings.json").unlink()
    assert grade("class").exit_code == 0


def test_a_mark_saved_during_a_run_brings_back_no_old_hand_in(course, grade, monkeypatch):
    grade("class", ann=PARTLY, bob=PARTLY)
    location = locate("hw", course)
    marking = Gradebook.reopen(location, load_assignment(location))
    old = marking.folder.load_with_checksum("ann")
    monkeypatch.setattr(marking.folder, "load_with_checksum", lambda id: old)

    def mark(id):  # it read ann's findings just before the run replaced them
        if id == "bob":
            write_files(
                course, {"marks/hw.csv": "student,part,points,action,comment\nann,,1,deduct,X"}
            )
            marking.refresh(["ann"])

    before_judging(monkeypatch, mark)
    grade("class", "--no-cache", ann=RIGHT)
    assert scores(course) == {"ann": 5, "bob": 3}


def test_a_second_run_waits_for_the_first(course, grade):
    grade("class", ann=PARTLY)
    location = locate("hw", course)
    second = threading.Thread(target=grade, args=["class"], kwargs={"ann": RIGHT})
    with Gradebook(location, load_assignment(location)).only_run():
        second.start()
        second.join(0.5)
        assert second.is_alive() and scores(course) == {"ann": 3}
    second.join()
    assert scores(course) == {"ann": 6}


def test_a_fault_of_the_machine_is_tried_last_and_never_cached(course, grade, monkeypatch):
    tried, faults = [], {"ann": 1, "bob": 2}

    def fail(id):
        tried.append(id)
        if tried.count(id) <= faults.get(id, 0):
            raise GraderError("The temporary folder is full.")

    before_judging(monkeypatch, fail)
    done = grade("class", ann=RIGHT, bob=PARTLY, cyd=RIGHT + "# mine")
    assert tried == ["ann", "bob", "cyd", "ann", "bob"]
    assert (done.exit_code, scores(course)) == (3, {"ann": 6, "bob": None, "cyd": 6})
    assert (grade("class").exit_code, scores(course)["bob"]) == (0, 3)


def test_the_slowest_of_the_last_run_start_first(course, grade, monkeypatch):
    clock = iter([0, 1, 0, 9, 0, 4])
    with monkeypatch.context() as patch:
        patch.setattr("grader.grading.judging.monotonic", lambda: next(clock))
        done = grade("class", **{id: f"{RIGHT}# {id}" for id in ("ann", "bob", "cyd")})
    assert "9.0 s  bob" in done.stdout
    shutil.rmtree(course / ".grader-cache/hw/findings")
    shutil.rmtree(course / "reports")
    started = []
    before_judging(monkeypatch, started.append)
    grade("class", dee=RIGHT)
    assert started == ["dee", "bob", "cyd", "ann"]


def test_the_slowest_hand_ins_and_tests_are_named():
    timings = {
        "ann": Timing(0.5, (("half", "small", 0.4),)),
        "bob": Timing(12, (("half", "small", 2), ("half", "large", 9))),
    }
    assert time_report(timings) == [
        "Judging 2 hand-ins took 12.5 s. The slowest:",
        "    12.0 s  bob (9.0 s in half: large)",
        "     0.5 s  ann (0.4 s in half: small)",
        "The tests that took the most time:",
        "     9.0 s  half: large (1 hand-in)",
        "     2.4 s  half: small (2 hand-ins)",
    ]
    assert time_report({"ann": timings["ann"]}) == []
