"""The parking lab from end to end: a whole program, a suite, and students' own tests."""

import json

import pytest

# The pay station is out of 6, in two halves. The garage has 6 tests, and fees.py has 4 bugs.
SCORES = {
    # Other prompts and capitals, other attributes, and unittest.
    "amber_axle": [6, 6, 8],
    # Takes any number as a coin. His tests stay away from the boundaries.
    "basil_bumper": [3, 6, 4],
    # Lets a car park twice. One of her tests misreads the rule for fees.
    "clover_clutch": [6, 5, 0],
    # Wants a coin after exact payment, and raises KeyError. Tests the wording of an error.
    "dusty_dipstick": [0, 5, 0],
    # Gives negative change. Her test reads the code, and never calls it.
    "ember_exhaust": [0, 6, 0],
    "finch_fender": [0, 0, 0],
}


@pytest.fixture(scope="module")
def students(tmp_path_factory, repository, run_grader):
    out = tmp_path_factory.mktemp("parking")
    arguments = ("grade", "parking", "submissions/parking", "--out", out, "--no-cache")
    run = run_grader(*arguments, cwd=repository)
    assert run.returncode == 0, run.stderr
    return out / "students"


def read(students, student, file):
    return (students / student / file).read_text(encoding="utf-8")


def test_scores_follow_the_rubric(students):
    found = {}
    for folder in students.iterdir():
        result = json.loads(read(students, folder.name, "result.json"))
        found[folder.name] = [part["score"] for part in result["parts"]]
    assert found == SCORES


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("basil_bumper", "2 of 4 bugs caught"),
        ("basil_bumper", "A stay of exactly 30 minutes is charged for."),
        ("basil_bumper", "A stay that ends exactly on the hour pays for one hour more."),
        ("clover_clutch", "test_after_the_free_half_hour</code> fails on a right"),
        ("clover_clutch", "not tried"),
        ("dusty_dipstick", "Test only what the assignment promises"),
        ("ember_exhaust", "they cannot read it"),
    ],
)
def test_a_report_says_what_the_tests_lack(students, student, words):
    assert words in read(students, student, "report.html")


def test_nothing_that_students_get_holds_a_version_of_fees(students):
    for path in students.glob("*/*"):
        text = path.read_text(encoding="utf-8")
        assert "math.ceil" not in text and "hours_begun" not in text and "// 60" not in text
