"""`grader grade` from end to end: the cache, faults of our own, and runs that are cut short."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.conftest import write_files

HALF = "def half(n):\n    return n // 2\n"
TWICE = "def twice(n):\n    return 2 * n\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")


def more(test):
    return f"file: work.py\nparts: {{twice: {{points: 1, tests: [{{{test}}}]}}}}"


@pytest.fixture
def course(make_course):
    files = {
        "specs/hw/assignment.yaml": "title: T\nproblems: [work.yaml, more.yaml]\nrenamed: 50%",
        "specs/hw/more.yaml": more("call: twice(4)"),
        "class/ann/work.py": HALF + TWICE,
        "class/bob.py": "def half(n):\n    return n\n" + TWICE,
        "class/cyd/work.py": "while True: pass\n" + HALF,
        "class/dee.zip": b"PK\x03\x04 and no more",
    }
    spec = "half: {points: 2, tests: [{call: half(n), for: n in range(9)}]}"
    return make_course(spec, HALF + TWICE, files=files).root


@pytest.fixture
def grade(course, run_grader):
    return lambda *flags, **options: run_grader(
        "grade", "hw", "class", *flags, cwd=course, **options
    )


def results(out):
    paths = sorted(out.glob("students/*/result.json"))
    return {path.parent.name: json.loads(path.read_text("utf-8")) for path in paths}


def scores(course):
    return {id: (r["status"], r["score"]) for id, r in results(course / "reports/hw").items()}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


EXPECTED = {
    "ann": ("graded", 3),
    "bob": ("graded", 1),
    "cyd": ("graded", 2),
    "dee": ("rejected", 0),
}


def test_outputs_are_the_same_with_any_jobs_and_with_or_without_the_cache(course, grade):
    assert grade("--no-cache", "--jobs", "1").returncode == 0
    assert scores(course) == EXPECTED
    assert not (course / ".grader-cache").exists()
    for out in ("cold", "warm"):
        assert grade("--out", out, "--jobs", "3").returncode == 0
        assert contents(course / out) == contents(course / "reports/hw")


def test_a_damaged_cache_or_a_lost_report_is_made_again(course, grade):
    grade()
    before = contents(course / "reports/hw")
    for path in (course / ".grader-cache").glob("hw/*/*"):
        path.write_bytes(
            path.read_bytes().replace(b"failed", b"passed").replace(b"[[4]]", b"[[5]]")
        )
    shutil.rmtree(course / "reports/hw/students")
    assert grade().returncode == 0
    assert contents(course / "reports/hw") == before


def test_a_regrade_rewrites_only_what_changed_and_lists_who_moved(course, grade):
    grade()
    report = course / "reports/hw/students/ann/report.html"
    written = report.stat().st_mtime_ns
    write_files(course, {"class/bob.py": HALF + TWICE})
    assert "bob: 1 -> 3 (+2" in grade().stdout
    assert report.stat().st_mtime_ns == written


def test_a_namesake_in_a_later_download_overwrites_nobody(course, run_grader):
    write_files(
        course, {"one/doe_1042_501_work.py": HALF + TWICE, "two/doe_1043_502_work.py": HALF}
    )
    for download in ("one", "two"):
        run_grader("grade", "hw", download, cwd=course)
    assert scores(course) == {"doe": ("graded", 3), "doe-1043": ("graded", 2)}


def test_a_fixed_reference_changes_the_scores(course, grade):
    grade()
    write_files(course, {"reference/hw/work.py": "def half(n):\n    return n\n" + TWICE})
    grade()
    assert (scores(course)["ann"], scores(course)["bob"]) == (("graded", 1), ("graded", 3))


def test_changing_one_problem_reruns_only_that_problem(make_course):
    files = {"specs/hw/assignment.yaml": "title: T\nproblems: [work.yaml, more.yaml]"}
    files["specs/hw/more.yaml"] = more("call: twice(4)")
    course = make_course("half: {points: 1, tests: [{call: half(9)}]}", HALF + TWICE, files=files)
    memo = {}
    course.judge(HALF + TWICE, memo=memo)
    earlier = set(memo)
    course.write({"specs/hw/more.yaml": more("call: twice(5)")})
    course.judge(HALF + TWICE, memo=memo)
    assert [run.findings.id for key, run in memo.items() if key not in earlier] == ["twice"]


def test_a_clocks_verdict_is_not_remembered(make_course):
    spec = "half: {points: 1, limits: {seconds: 0.1}, tests: [{call: half(9)}]}"
    memo = {}
    make_course(spec, HALF).judge("def half(n):\n    return sum(range(10**11))", memo=memo)
    assert memo == {}


def test_a_fault_of_ours_is_no_zero_and_is_not_remembered(course, grade):
    write_files(
        course,
        {
            "specs/hw/more.yaml": more("call: twice(4), check: result == 8 or 1 / 0"),
            "class/eve.py": HALF + TWICE.replace("2 *", "3 *"),
        },
    )
    for _ in range(2):
        assert grade().returncode == 3
        assert scores(course) == EXPECTED | {"eve": ("error", None)}


def test_a_broken_spec_leaves_the_reports_as_they_were(course, grade):
    grade()
    before = contents(course / "reports")
    write_files(course, {"reference/hw/work.py": "def half(n)"})
    done = grade()
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert contents(course / "reports") == before


def test_grading_unconfined_must_be_asked_for(course, grade):
    environment = os.environ | {"GRADER_CONFINEMENT": "none"}
    refused = grade(env=environment)
    assert refused.returncode == 2 and "--unconfined" in refused.stderr
    assert grade("--unconfined", env=environment).returncode == 0
    assert scores(course) == EXPECTED
    assert results(course / "reports/hw")["ann"]["confinement"] == "none"


@linux_only
def test_a_full_disk_is_a_clear_error(course, grade, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16k", "tmpfs", disk]).returncode:
        pytest.skip("cannot mount a small disk here")
    try:
        done = grade("--out", disk / "out")
        assert done.returncode == 2 and "No space left" in done.stderr
        assert "Traceback" not in done.stderr and not list(disk.rglob("*.unfinished"))
    finally:
        subprocess.run(["umount", disk], check=True)


def descendants(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    try:
        children = [int(child) for path in tasks for child in path.read_text().split()]
    except OSError:
        return []
    return [*children, *(further for child in children for further in descendants(child))]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


@pytest.fixture
def in_mid_class(course):
    """A run that has graded some students, and has more to go."""
    slow = "def half(n):\n    for _ in range(150000): pass\n    return n // 2\n" + TWICE
    write_files(course, {f"class/slow{n}/work.py": f"# {n}\n{slow}" for n in range(12)})
    command = [sys.executable, "-m", "grader", "grade", "hw", "class", "--jobs", "2"]
    with subprocess.Popen(
        command, cwd=course, stderr=subprocess.PIPE, start_new_session=True
    ) as run:
        wait_until(lambda: len(results(course / "reports/hw")) > 4)
        yield run
        run.kill()


def everyone():
    return EXPECTED | {f"slow{n}": ("graded", 3) for n in range(12)}


@linux_only
@pytest.mark.parametrize("ending", ["ctrl-c", "kill -9"])
def test_a_run_cut_short_leaves_nothing_behind_and_can_be_finished(
    course, grade, in_mid_class, ending
):
    workers = descendants(in_mid_class.pid)
    if ending == "ctrl-c":
        os.killpg(in_mid_class.pid, signal.SIGINT)  # the group that we started, as a terminal does
    else:
        in_mid_class.kill()
    assert in_mid_class.wait() == (130 if ending == "ctrl-c" else -signal.SIGKILL)
    assert workers and b"Traceback" not in in_mid_class.stderr.read()
    wait_until(lambda: not any(map(is_alive, workers)))
    assert scores(course).items() <= everyone().items()
    assert all(p.read_text("utf-8").rstrip().endswith("</html>") for p in course.rglob("*.html"))

    assert grade().returncode == 0
    assert scores(course) == everyone()
    assert not list(course.rglob("*.unfinished"))


@linux_only
def test_a_judging_process_that_dies_loses_no_student(course, in_mid_class):
    os.kill(descendants(in_mid_class.pid)[0], signal.SIGKILL)
    assert in_mid_class.wait() == 0
    assert scores(course) == everyone()


def test_an_unchanged_spec_is_not_read_again(course, grade):
    grade()
    imported = grade(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "grader.grading.cache" in imported and "grader.language.loader" not in imported
