import shutil
from dataclasses import replace
from fractions import Fraction

from grader.ci.outcomes import outcomes_of
from grader.reports.fixes import passed
from grader.scoring.model import Deduction


def test_each_test_and_rule_has_its_state_and_the_students_line(sams_grade, sam):
    outcomes = outcomes_of(sams_grade, sam)
    assert [(each.suite, each.name, each.state, each.line) for each in outcomes] == [
        ("double", "small numbers", "failed", 1),
        ("double", "small: numbers!", "passed", 0),
        ("double", "hidden", "failed", 1),
        ("quadruple", "small numbers", "failed", 4),
        ("quadruple", "design rules", "passed", 0),
        ("total", "lists", "passed", 0),
        ("total", "design rules", "failed", 8),
        ("shout", "a word", "failed", 12),
        ("extra", "once", "skipped", 0),
        ("essay", "marked by staff", "skipped", 0),
    ]
    assert {each.file for each in outcomes if each.line} == {str(sam / "inner/work.py")}
    assert "Fix `double` first" in outcomes[3].detail


def test_a_secret_test_shows_only_its_name_and_verdict(sams_grade, sam):
    assert "77731" in repr(sams_grade)
    shown = repr(outcomes_of(sams_grade, sam))
    assert "77731" not in shown
    assert "secret hint" not in shown


def test_the_graders_own_error_is_not_quoted(sams_grade, sam):
    (outcome,) = outcomes_of(replace(sams_grade, status="error", reason="on 77731"), sam)
    assert outcome.state == "failed"
    assert "not your fault" in outcome.message
    assert "77731" not in repr(outcome)


def test_outcomes_fail_exactly_when_check_does(assignment, course, write):
    right = assignment.grade(course / "reference/hw")
    fined = replace(right, deductions=(Deduction("header", Fraction(1), "No name."),))
    unreadable = assignment.grade(write({"sam.zip": "no archive"}) / "sam.zip")
    for grade, failures in ((right, []), (fined, ["penalty (header)"]), (unreadable, ["accepted"])):
        outcomes = outcomes_of(grade, course)
        assert [each.name for each in outcomes if each.state == "failed"] == failures
        assert passed(grade) == (not failures)


def test_a_lone_file_has_lines_and_a_zip_has_none(sams_grade, sam, tmp_path):
    file = sam / "inner/work.py"
    assert outcomes_of(sams_grade, file)[0].file == str(file)
    shutil.make_archive(tmp_path / "sam", "zip", sam)
    places = {(each.file, each.line) for each in outcomes_of(sams_grade, tmp_path / "sam.zip")}
    assert places == {("", 0)}


def test_code_that_does_not_compile_neither_keeps_nor_breaks_a_rule(assignment, write):
    folder = write({"work.py": "\ndef total(numbers):\n    return (\n"})
    test, design = outcomes_of(assignment.grade(folder, parts=["total"]), folder)
    assert (test.state, test.line) == ("failed", 3)
    assert design.state == "skipped"
