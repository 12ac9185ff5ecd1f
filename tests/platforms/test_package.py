import pytest
from click.testing import CliRunner

from grader.cli.main import main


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
