"""Every way of grading one hand-in gives one result, since each calls `grade_hand_in`."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import grader
from grader.cli.main import main
from grader.errors import GraderError
from grader.grading.hand_in import read_work
from grader.judge.judge import Judge
from grader.planner.stored import dump_plan
from grader.platforms.job import Job, run_job
from grader.platforms.model import PLAN_FILE
from tests.conftest import write_files

RIGHT = "def half(n):\n    return n // 2\n"
PARTS = "half: {points: 2, tests: [{name: one, call: half(9), show: public}]}"
POLICY = "accept: [zip]\ndue: 2001-01-01 12:00\ntimezone: UTC\nlate: reject"


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="module")
def course(make_course):
    course = make_course(PARTS, RIGHT, POLICY, {"sam/work.py": RIGHT})
    root = course.root
    for form in ("zip", "gztar"):
        shutil.make_archive(root / "sam", form, root / "sam")
    assert cli("handout", "hw", "--course", root, "--out", root / "handout.zip").exit_code == 0
    shutil.unpack_archive(root / "handout.zip", root / "handout")
    write_files(root, {f"bundle/{PLAN_FILE}": dump_plan(course.plan)})
    return root


def verdict(result):
    return result["status"], result["score"]


def checked(course, *arguments):
    (course / "check.json").unlink(missing_ok=True)
    if cli("check", *arguments, "--json", course / "check.json").exit_code == 3:
        raise GraderError
    return verdict(json.loads((course / "check.json").read_bytes()))


def by_class_run(course, path, monkeypatch):
    shutil.rmtree(course / "reports", ignore_errors=True)
    if cli("grade", "hw", path, "--course", course, "--no-cache").exit_code == 3:
        raise GraderError
    return verdict(json.loads((course / "reports/hw/students/sam/result.json").read_bytes()))


def by_check(course, path, monkeypatch):
    return checked(course, "hw", path, "--course", course)


def by_handout(course, path, monkeypatch):
    monkeypatch.chdir(next((course / "handout").rglob(".grader")).parent)
    return checked(course, path)


def by_api(course, path, monkeypatch):
    return verdict(grader.result_of(grader.load_assignment("hw", course=course).grade(path)))


def by_bundle(course, path, monkeypatch):
    job = Job(course / "bundle", 60, lambda assignment: read_work(path, assignment), ())
    return verdict(grader.result_of(run_job(job).grade))


def by_pytest(course, path, monkeypatch):
    monkeypatch.chdir(course)
    plugins = ["-p", "pytest_course_grader", "-p", "no:cacheprovider"]
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytest.main(["specs/hw", f"--grader-submission={path}", "--junitxml=out.xml", *plugins])
    failure = ElementTree.parse("out.xml").find(".//failure")
    if failure is None:
        return "graded", 2
    if "The grader failed" in failure.text:
        raise GraderError
    assert "must be a zip file" in failure.text
    return "rejected", 0


WAYS = [by_class_run, by_check, by_handout, by_api, by_bundle, by_pytest]


@pytest.mark.parametrize("way", WAYS)
def test_an_archive_that_is_not_accepted_is_rejected(course, way, monkeypatch):
    assert way(course, course / "sam.tar.gz", monkeypatch) == ("rejected", 0)


@pytest.mark.parametrize("way", WAYS)
def test_a_fault_gets_a_second_try_and_is_then_no_score(course, way, monkeypatch):
    judge, faults = Judge.judge, [True, False, True, True]

    def unreliable(self, *arguments, **options):
        if faults.pop(0):
            raise GraderError("A worker was killed from outside.")
        return judge(self, *arguments, **options)

    monkeypatch.setattr(Judge, "judge", unreliable)
    assert way(course, course / "sam.zip", monkeypatch) == ("graded", 2)
    with pytest.raises(GraderError):
        way(course, course / "sam.zip", monkeypatch)
    assert faults == []


def test_a_loose_file_is_work_in_progress_until_it_is_handed_in(course, monkeypatch):
    write_files(course, {"loose/sam.py": RIGHT})
    assert by_api(course, course / "loose/sam.py", monkeypatch) == ("graded", 2)
    assert by_class_run(course, course / "loose/sam.py", monkeypatch) == ("rejected", 0)
