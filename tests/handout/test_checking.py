import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader.files import write_file
from grader.grading.hand_in import grade_path
from grader.handout import watch
from grader.handout.checking import grade_public
from grader.handout.find import PLAN_PATH
from grader.planner.stored import load_plan

PASSED = "The public tests passed."
NO_UTF8_AND_NO_FORK = {
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
    "GRADER_CONFINEMENT": "none",
}


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def row(output, part):
    return next(" ".join(line.split()) for line in output.splitlines() if f" {part} " in line)


def test_right_work_passes_and_hears_that_more_will_run(workplace, cli):
    run = cli("check")
    assert run.exit_code == 0
    assert PASSED in run.output
    assert "More tests will run" in run.output
    assert row(run.output, "halve") == "- halve No public tests"
    assert PASSED not in cli("check", "--part", "halve").output


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("n * 2", "n * 3", "Fix this first: double"),
        ("n * 2", "sum([n, n])", "uses `sum`"),
        ("raise ValueError", "raise KeyError", "should raise `ValueError`"),
        ("double(double(n))", "n * 4", "must call `double`"),
        ("double(double(n))", "double(n + n)", "must call `double(3)`"),
        ("for item in items]", "for item in (items.pop(), 1)]", "changes the caller's `items`"),
        ("for item in items]", "for item in items[1:]]", "Fix this first: doubles"),
        ('print("own_greeting", input())', "input()", "Fix this first: greet"),
        ("def halve", "def halv", "Spell it exactly `halve`"),
        ("n / 2", "n /", "`halve` has a syntax error"),
        ("return halve(n, False) if again else n / 2", "pass", "`halve` is not written yet"),
        ("Ïda", "", "header is incomplete"),
    ],
)
def test_what_it_finds(workplace, cli, old, new, said):
    edit(workplace / "work.py", old, new)
    run = cli("check")
    assert (run.exit_code, said in run.output, PASSED in run.output) == (1, True, False), run.output


@pytest.mark.parametrize("part", ["double", "halve", "mystery"])
def test_a_renamed_file_is_a_penalty_even_for_a_part_with_no_points_yet(workplace, cli, part):
    (workplace / "work.py").rename("work (1).py")
    run = cli("check", "--part", part)
    assert run.exit_code == 1
    assert "name was changed, which costs 50%" in run.output


def test_a_missing_file_fails_a_part_with_no_public_test_whatever_an_old_zip_holds(workplace, cli):
    cli("pack")
    (workplace / "work.py").unlink()
    run = cli("check", "--part", "halve")
    assert (run.exit_code, row(run.output, "halve")) == (1, "FAIL halve File not found")


@pytest.mark.parametrize("arguments", [(), ("hw",), ("..",), ("../work.py",), ("hw", "..")])
def test_from_a_subfolder_and_however_it_is_asked(workplace, cli, monkeypatch, arguments):
    (workplace / "notes").mkdir()
    monkeypatch.chdir("notes")
    assert PASSED in cli("check", *arguments).output


def test_naming_one_of_several_files_checks_its_parts_alone(shipped, cli, tmp_path, monkeypatch):
    for name, data in shipped("hw6")[1].items():
        write_file(tmp_path / name, data)
    monkeypatch.chdir(tmp_path)
    output = cli("check", "2.mastermindScore.py").output
    assert "mastermindScore  Not started" in output
    assert "isLegalRow" not in output


def test_from_outside_and_in_a_format_that_is_not_accepted(workplace, cli, monkeypatch):
    monkeypatch.chdir(workplace.parent)
    for path in (
        workplace,
        workplace / "work.py",
        shutil.make_archive("w", "zip", ".", workplace.name),
    ):
        assert PASSED in cli("check", path).output
    tar = shutil.make_archive("w", "gztar", workplace)
    monkeypatch.chdir(workplace)
    run = cli("check", tar)
    assert (run.exit_code, "it must be a zip file" in run.output) == (1, True)
    assert "deadline" not in run.output


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["double"], "grader check --part double"),
        (["--part", "triple"], "Its parts: double,"),
        (["nowhere"], "Cannot read nowhere"),
        (["hw2", "."], "This handout is for hw, not hw2"),
        (["--html", "work.py"], "would overwrite work.py"),
    ],
)
def test_slips_at_the_prompt(workplace, cli, arguments, said):
    run = cli("check", *arguments)
    assert (run.exit_code, said in run.output) == (2, True), run.output


def test_a_damaged_or_lost_plan(workplace, cli):
    (workplace / PLAN_PATH).write_bytes(b"{")
    assert "is damaged. Download it again" in cli("check").output
    shutil.rmtree(".grader")
    for command in ("check", "pack"):
        run = cli(command)
        assert (run.exit_code, "where you unpacked the handout" in run.output) == (2, True)


def test_a_course_outranks_the_plan_in_a_hand_in(workplace, course, cli, monkeypatch):
    edit(workplace / "work.py", "n / 2", "n / 3")
    assert cli("check").exit_code == 0
    runs = [cli("check", "hw", "--course", course.root), cli("check", "--course", course.root)]
    archive = shutil.make_archive(workplace.parent / "w", "zip", workplace)
    monkeypatch.chdir(course.root)
    runs += [cli("check", workplace), cli("check", archive), cli("check", "hw", archive)]
    assert {(run.exit_code, "Score: 8 / 10" in run.output) for run in runs} == {(1, True)}


def test_a_fault_of_the_grader_is_not_a_failed_check(workplace, cli):
    edit(workplace / PLAN_PATH, "<= LONGEST", "<= 1 / 0")
    run = cli("check")
    assert (run.exit_code, "The grader failed" in run.output) == (3, True)


def test_the_whole_way_with_no_fork_and_no_utf8(course, solution, run_grader, tmp_path):
    env = os.environ | NO_UTF8_AND_NO_FORK
    made = run_grader("handout", "hw", "--course", course.root, cwd=tmp_path, env=env)
    assert made.returncode == 0, made.stderr
    workplace = tmp_path / "Schüler Ï"
    shutil.unpack_archive(tmp_path / "Übung.zip", workplace)
    (workplace / "work.py").write_text(solution.replace("n * 2", "'Ï'"), encoding="utf-8")
    outputs = ("--json", "é.json", "--html", "é.html", "--junit", "é.xml")
    failed = run_grader("check", *outputs, cwd=workplace, env=env)
    assert (failed.returncode, failed.stderr) == (1, "")
    assert json.loads((workplace / "é.json").read_bytes())["confinement"] == "none"
    assert all(
        "Ï" in (workplace / name).read_text(encoding="utf-8") for name in ("é.html", "é.xml")
    )
    (workplace / "work.py").write_text(solution, encoding="utf-8")
    packed = run_grader("pack", cwd=workplace, env=env)
    assert (packed.returncode, packed.stderr) == (0, "")
    assert PASSED in run_grader("check", workplace / "Übung.zip", cwd=tmp_path, env=env).stdout


def test_a_handout_imports_no_heavy_library(workplace, run_grader):
    run = run_grader("check", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"yaml", "jinja2", "rich", "pygments", "flask", "zipfile", "pytest"}


def test_a_handout_of_format_1_still_opens(cli, solution, tmp_path, monkeypatch):
    """Students keep the handout that they downloaded. Never make this file anew."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    assert row(cli("check").output, "double") == "FAIL double Not started"
    (tmp_path / "work.py").write_text(solution, encoding="utf-8")
    assert PASSED in cli("check").output
    edit(tmp_path / "work.py", "double(double(n))", "double(n + n)")
    assert "must call `double(3)`" in cli("check").output


def test_watching_wakes_for_a_finished_save_and_for_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "__pycache__").mkdir()
    steps = ["report.html", "__pycache__/a.pyc", None, None, "a.py", "b.py", None]

    def pass_time(seconds):
        if name := steps.pop(0):
            (tmp_path / name).touch()

    monkeypatch.setattr(watch.time, "sleep", pass_time)
    saves = watch.saves(tmp_path, [tmp_path / "report.html"])
    next(saves)
    assert len(steps) == 7
    next(saves)
    assert steps == []


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_watch_checks_again_on_a_save_and_ends_on_ctrl_c(workplace):
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "check", "--watch"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A job in the background is born ignoring it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:

        def next_result():
            lines = []
            for line in process.stdout:
                if "Ctrl-C" in line:
                    break
                lines.append(line)
            return "".join(lines)

        try:
            assert PASSED in next_result()
            edit(workplace / "work.py", "n * 2", "n * 22")
            assert "Fix this first: double" in next_result()
            process.send_signal(signal.SIGINT)
            assert (process.communicate()[1], process.returncode) == ("", 0)
        finally:
            process.kill()


@pytest.mark.parametrize("hand_in", ["hw6/pia_whistle", "hw4/bree_breaker.py"])
def test_a_public_test_has_the_same_verdict_as_in_grading(shipped, runner, repository, hand_in):
    plan, files = shipped(hand_in.partition("/")[0])
    path = repository / "submissions" / hand_in

    def verdicts(grade):
        tests = ((held.part.id, test) for held in grade.parts for test in held.findings.tests)
        return {(id, test.name): test.verdict for id, test in tests if test.show == "public"}

    public = verdicts(grade_public(load_plan(files[PLAN_PATH], "plan"), runner, path))
    assert len(public) > 5
    assert public == verdicts(grade_path(plan, runner, path))
