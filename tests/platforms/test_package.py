import shutil
import subprocess

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.systems.entry_scripts import script


def package(course, *options):
    return CliRunner().invoke(
        main, ["package", "hw", "--course", str(course.root), *map(str, options)]
    )


def test_staff_are_told_which_problems_to_create(course, tmp_path):
    done = package(course, "--for", "autolab", "--out", tmp_path)
    assert [line.split()[:2] for line in done.output.split("\n") if line.startswith("  ")] == [
        ["double", "10"],
        ["quadruple", "10"],
        ["half", "2"],
        ["essay", "5"],
        ["grader-fault", "0"],
    ]
    assert {path.name for path in tmp_path.iterdir()} == {"autograde.tar", "autograde-Makefile"}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--for", "gradescope"], "is a folder"),
        (["--for", "autolab", "--reveal", "after-published"], "leave out --reveal"),
        (["--for", "autolab", "--seconds", "0"], "--seconds"),
    ],
)
def test_bad_usage_is_explained(course, tmp_path, options, advice):
    done = package(course, *options, "--out", tmp_path)
    assert done.exit_code == 2
    assert advice in done.output
    assert not list(tmp_path.iterdir())


def test_an_assignment_without_tests_is_refused(make_course, tmp_path):
    course = make_course("essay: {points: 1, manual: file}", "")
    done = package(course, "--for", "autolab", "--out", tmp_path)
    assert (done.exit_code, "marked by hand" in done.output) == (2, True)


@pytest.mark.parametrize("platform", ["autolab", "gradescope"])
def test_staff_are_told_which_python_the_image_needs(course, tmp_path, platform):
    assert (
        "Python 3.10 or later" in package(course, "--for", platform, "--out", tmp_path / "x").output
    )


@pytest.mark.parametrize(("offered", "code"), [("python3", 0), ("python3.11", 0), ("", 1)])
def test_setup_installs_a_python_that_is_new_enough_or_says_what_to_do(tmp_path, offered, code):
    """On a PATH of its own, where installing the `offered` package makes a Python appear."""
    for tool in ("sh", "dirname", "ln"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    apt_get = f'[ "$1" = update ] || {{ [ "$3" = "{offered}" ] && ln -s new "{tmp_path}/$3"; }}'
    for name, text in {"apt-get": apt_get, "new": "true"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n", encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    for name in ("setup.sh", "python.sh"):
        (tmp_path / name).write_bytes(script(name))
    command = [shutil.which("bash"), tmp_path / "setup.sh"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, check=False)
    assert (done.returncode, b"Ubuntu 22.04 or later" in done.stderr) == (code, bool(code))
