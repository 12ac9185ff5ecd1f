import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import pytest_course_grader as plugin
from grader.ci.part_grader import PartGrader
from grader.judge.part import PartJudge
from grader.spec.course import locate

pytestmark = pytest.mark.slow

SAM = "--grader-submission=submissions/hw/sam"
SLEEPER = "import threading\ndef double(n):\n    threading.Event().wait(4)\n"
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


def start(folder, *arguments, **variables):
    """Unless told otherwise, with no plugin but ours, which saves most of the time."""
    variables = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **variables}
    ours = ["-p", "course-grader"] if variables["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] else []
    return subprocess.Popen(
        [sys.executable, "-m", "pytest", *ours, *map(str, arguments)],
        cwd=folder,
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
        # A shell's background job inherits a deaf ear for Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def run(folder, *arguments, **variables):
    with start(folder, *arguments, **variables) as process:
        output = process.communicate()[0]
    return process.returncode, output


def states(junit):
    return {
        f"{case.get('classname').rpartition('.')[2]}::{case.get('name')}": [
            child.tag for child in case
        ]
        for case in ElementTree.parse(junit).iter("testcase")
    }


def processes_in(scratch):
    """The sandbox's processes, which all name their scratch folder as an argument."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if os.fsencode(scratch) in file.read_bytes():
                found.append(file.parent)
        except OSError:
            continue
    return found


@pytest.fixture
def own_course(course, tmp_path):
    return shutil.copytree(course, tmp_path / "course")


def test_a_bare_pytest_judges_the_reference_and_runs_no_students_tests(own_course):
    for folder in ("submissions/hw/sam", "reference/hw/variants", "specs/hw/starter"):
        (own_course / folder).mkdir(exist_ok=True)
        for name in ("test_mine.py", "conftest.py"):
            (own_course / folder / name).write_text("raise RuntimeError('ran')", encoding="utf-8")
    (own_course / "test_staff.py").write_text("def test_it(): pass", encoding="utf-8")
    code, output = run(own_course, "-W", "error", PYTEST_DISABLE_PLUGIN_AUTOLOAD="")
    assert code == 0, output
    assert "10 passed, 1 skipped" in output


def test_a_submission_gets_one_verdict_for_each_test(course, tmp_path, obeyed):
    junit = tmp_path / "results.xml"
    code, output = run(course, "specs/hw", SAM, f"--junitxml={junit}", "-ra", GITHUB_ACTIONS="true")
    assert code == 1
    assert states(junit) == {
        "double::small_numbers": ["failure"],
        "double::small_numbers_2": [],
        "double::hidden": ["failure"],
        "quadruple::small_numbers": ["failure"],
        "quadruple::design_rules": [],
        "total::lists": [],
        "total::design_rules": ["failure"],
        "shout::a_word": ["failure"],
        "extra::once": ["skipped"],
        "essay::marked_by_staff": ["skipped"],
    }
    assert "Call      | double(3)" in output
    assert "You keep this test's points" in output
    assert "specs/hw/work.yaml:26: This bonus was not tried" in output
    assert "##[error]forged" in output
    assert obeyed(output) == []
    everything = output + junit.read_text(encoding="utf-8")
    for unwanted in ("77731", "secret hint", "Traceback", "items.py", "grader.py"):
        assert unwanted not in everything


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        (["specs/hw/work.yaml"], 10),
        (["specs/hw/assignment.yaml"], 10),
        (["specs/hw/work.yaml::double::small_numbers", "specs/hw/work.yaml::total"], 3),
        (["-k", "small_numbers and not quadruple"], 2),
    ],
)
def test_selecting_and_collecting_run_no_code(own_course, arguments, count):
    (own_course / "specs/hw/support.py").write_text("raise RuntimeError('ran')", encoding="utf-8")
    code, output = run(own_course, "--collect-only", "-q", *arguments)
    assert code == 0, output
    assert sum(line.startswith("specs/hw/work.yaml::") for line in output.splitlines()) == count


def test_xdist_gives_the_same_verdicts(course):
    _, output = run(course, "-p", "xdist.plugin", "-n2", "--dist=loadscope", "specs", SAM)
    assert "5 failed, 3 passed, 2 skipped" in output


def test_each_part_is_judged_once_and_only_when_needed(course, sam, monkeypatch):
    judged, judge = [], PartJudge.judge

    def counted(self, *arguments):
        findings = judge(self, *arguments)
        judged.append(findings.id)
        return findings

    monkeypatch.setattr(PartJudge, "judge", counted)
    grader = PartGrader(locate("hw", course), sam)
    for part in ("quadruple", "quadruple", "double"):
        grader.outcomes(part)
    assert judged == ["double", "quadruple"]


def test_a_file_is_one_version_of_python_for_all_its_parts(make_course, write):
    parts = """
        half: {points: 1, tests: [{call: half(7)}]}
        whole: {points: 5, tests: [{call: whole(7)}]}
        """
    work = "def half(n):\n    return n / 2\ndef whole(n):\n    return n / 2\n"
    course = make_course(parts, work.removesuffix("/ 2\n") + "// 2\n", "python: [3, 2]").root
    grader = PartGrader(locate("hw", course), write({"work.py": work}))
    assert [each.state for each in grader.outcomes("half") if each.suite == "half"] == ["failed"]


def test_a_students_settings_cannot_turn_the_run_into_a_pass(own_course):
    settings = own_course / "submissions/hw/sam/pytest.ini"
    settings.write_text("[pytest]\naddopts = --collect-only", encoding="utf-8")
    code, output = run(own_course, *SAM.split("="))
    assert code == pytest.ExitCode.USAGE_ERROR
    assert "with the equals sign" in output


@pytest.mark.parametrize("target", ["specs", "specs/hw/work.yaml"])
def test_a_faulty_spec_is_one_clean_collection_error(own_course, target):
    problem = own_course / "specs/hw/work.yaml"
    text = problem.read_text(encoding="utf-8")
    problem.write_text(text.replace("forbid", "forbit"), encoding="utf-8")
    code, output = run(own_course, target)
    assert code == 2
    assert "specs/hw/work.yaml:18: " in output
    assert "1 error" in output
    assert ".py:" not in output


def test_a_reference_that_fails_its_spec_is_an_error_and_no_students_failure(own_course):
    reference = own_course / "reference/hw/work.py"
    text = reference.read_text(encoding="utf-8")
    reference.write_text(text.replace("word.upper()", "1 / 0"), encoding="utf-8")
    _, output = run(own_course, "-x", SAM)
    assert "the reference raises ZeroDivisionError" in output
    assert "1 error in" in output
    assert "grader.py" not in output


@pytest.mark.parametrize(
    ("path", "message"),
    [("nowhere", "there is no"), ("", "is empty"), (".", "holds the reference solutions")],
)
def test_a_submission_that_cannot_be_meant_never_passes(course, path, message):
    code, output = run(course, "specs", f"--grader-submission={path}")
    assert code != 0
    assert message in output
    assert "passed" not in output


def test_an_unreadable_submission_fails_every_test(course, write):
    broken = write({"sam.zip": "no archive"}) / "sam.zip"
    _, output = run(course, "specs", f"--grader-submission={broken}")
    assert "9 failed, 1 skipped" in output
    assert "sam.zip" in output


@needs_proc
def test_a_timeout_ends_one_part_and_leaves_nothing(course, assignment, write):
    folder = write({"sam/work.py": SLEEPER, "scratch/.keep": ""})
    timeout = ("-p", "pytest_timeout", "--timeout=1", "-o", "timeout_func_only=true")
    options = ("specs/hw/work.yaml::double", f"--grader-submission={folder / 'sam'}", *timeout)
    _, output = run(course, *options, TMPDIR=str(folder / "scratch"))
    assert "3 failed" in output
    assert output.count("\nStopped while judging `double`, so there is no verdict: Timeout") == 3
    assert "process.py" not in output
    assert processes_in(folder / "scratch") == []
    assert os.listdir(folder / "scratch") == [".keep"]


@needs_proc
def test_ctrl_c_leaves_nothing(course, assignment, write):
    marking = SLEEPER.replace("    ", "    open('begun', 'w').close()\n    ")
    folder = write({"sam/work.py": marking, "scratch/.keep": ""})
    scratch, option = folder / "scratch", f"--grader-submission={folder / 'sam'}"
    with start(course, "specs", option, TMPDIR=str(scratch)) as process:
        while process.poll() is None and not any("begun" in f for _, _, f in os.walk(scratch)):
            time.sleep(0.02)
        assert processes_in(scratch)
        os.killpg(process.pid, signal.SIGINT)
        process.communicate()
    assert process.returncode == pytest.ExitCode.INTERRUPTED
    assert processes_in(scratch) == []
    assert os.listdir(scratch) == [".keep"]


def test_an_unrelated_project_is_left_alone(write):
    project = write(
        {
            "grader.py": "OWN = True",
            "specs/rota/assignment.yaml": "title: Rota\nproblems: [noise, heat]",
            "specs/rota/api.yaml": "openapi: 3.0.0",
            "reference/rota/test_reference.py": "def test_found(): pass",
            "conftest.py": "def pytest_addoption(parser): parser.addoption('--submission')",
            "test_own.py": """
                import sys
                import grader

                def test_own(pytestconfig):
                    assert pytestconfig.pluginmanager.has_plugin("course-grader")
                    assert grader.OWN and pytestconfig.getoption("submission") == "x"
                    assert not {"yaml", "click"} & sys.modules.keys()
                """,
        }
    )
    code, output = run(project, "--submission=x", "-W", "error")
    assert code == 0, output
    assert "2 passed in" in output


@pytest.mark.parametrize("lost", ["reference/hw", "specs/hw/work.yaml", "specs/hw/assignment.yaml"])
def test_a_spec_is_known_in_spite_of_any_one_fault(own_course, lost):
    if lost == "reference/hw":
        shutil.rmtree(own_course / lost)
    else:
        (own_course / lost).write_bytes(b"")
    assert plugin._is_spec(own_course / "specs/hw")
