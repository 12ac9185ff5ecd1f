"""Marks that go from the file, as when a spreadsheet saves an old copy over it."""

from fractions import Fraction as F
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.marks.file import MarksFile
from grader.marks.row import MarkEntry
from grader.scoring.marks import Mark
from tests.marks.course import handin
from tests.marks.test_file import put


@pytest.fixture
def marks(course):
    return MarksFile(course.root, course.assignment)


def run(course, command, *arguments):
    return CliRunner().invoke(main, [command, "lab3", "--course", str(course.root), *arguments])


def lost(marks):
    return [f"{mark.student}, {mark.description}" for mark in marks.lost()]


def test_an_old_copy_is_noticed_and_restored_around_its_own_new_rows(course, marks):
    course.type_marks("ada,puzzle,1", "bo,total,3,Wrong student.,deduct")
    old_copy = marks.path.read_bytes()
    put(marks, "ada", Mark("mark", "puzzle", F(2)))
    put(marks, "cy", Mark("mark", "puzzle", F(0), "No."))
    with marks.edit() as (sheet, changes):
        changes[MarkEntry("bo", sheet.of("bo").marks[0]).slot] = None
    assert lost(marks) == []

    marks.path.write_bytes(old_copy + b"di,puzzle,2\n")
    assert lost(marks) == [
        "ada, puzzle: mark 2 has gone back to mark 1",
        'bo, total: deduct 3 "Wrong student." was removed, and is back',
        'cy, puzzle: mark 0 "No."',
    ]
    assert run(course, "marks").stdout.count("\n  ") == 3
    assert "Restored" in run(course, "marks", "--restore").stdout
    points = {entry.student: entry.mark.points for entry in marks.read().entries()}
    assert (points, lost(marks)) == ({"ada": 2, "cy": 0, "di": 2}, [])


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_an_empty_or_deleted_file_is_restored_with_its_own_columns(course, marks, spoil):
    course.type_marks("ada,puzzle,1,Kim", header="student,part,points,Marker")
    marks.lost()
    spoil(marks.path)
    marks.restore_lost()
    (entry,) = marks.read().entries()
    assert (entry.mark.points, entry.own_cells) == (1, {"Marker": "Kim"})


def test_edits_by_hand_are_no_loss(course, marks):
    course.type_marks("ada,puzzle,1", "bo,total,3,No workign.,deduct", "cy,puzzle,,Why?")
    marks.lost()
    course.type_marks("ADA,puzzle,2", "bo,total,3,No working.,deduct", "cy,puzzle,1,Why?")
    assert lost(marks) == []


def test_points_that_are_blanked_beside_a_comment_are_missed(course, marks):
    course.type_marks("ada,puzzle,1,Why?")
    marks.lost()
    course.type_marks("ada,puzzle,,Why?")
    assert lost(marks) == ['ada, puzzle: mark 1 "Why?"']


def test_every_command_names_a_lost_mark_and_an_early_extension(course, monkeypatch):
    (course.root / "class" / "bo").mkdir(parents=True)
    (course.root / "class" / "bo" / "shop.py").write_text("def total(prices): return 3\n")
    course.type_marks("ada,puzzle,0", "ada,,,,extend,2030-02-03")
    course.grade(handin("ada"))
    course.type_marks("ada,,,,extend,2030-02-03")
    server = SimpleNamespace(serve_forever=lambda: None)
    monkeypatch.setattr("grader.review.server.listen", lambda *_: (server, "nowhere"))
    for command in (
        ["report"],
        ["export", "--to", "canvas"],
        ["review", "--no-browser"],
        ["grade", str(course.root / "class"), "--jobs", "1"],
    ):
        warnings = run(course, *command).stderr
        assert "1 mark has gone" in warnings
        assert "ada, puzzle: mark 0" in warnings
        assert "before the class's deadline, so it changes nothing: ada" in warnings


def test_the_warning_lasts_until_staff_settle_it(course, marks):
    course.grade(handin("ada"), handin("bo"))
    course.type_marks("ada,puzzle,1")
    old_copy = marks.path.read_bytes()
    put(marks, "ada")
    marks.path.write_bytes(old_copy)
    course.reopen()  # stamps the old row
    put(marks, "bo")
    assert "ada, puzzle: mark 2" in marks.cautions()[0]
    run(course, "marks", "--forget")
    assert marks.cautions() == []
    assert marks.read().of("ada").marks[0].points == 1


def test_marking_again_settles_a_loss(marks):
    put(marks, "ada")
    marks.path.unlink()
    put(marks, "ada", Mark("mark", "puzzle", F(1)))
    assert lost(marks) == []


def test_marks_on_a_part_that_has_left_the_spec_are_not_missed(course, marks):
    put(marks, "ada")
    course.edit("specs/lab3/shop.yaml", "  puzzle:", "  riddle:")
    course.type_marks()
    assert lost(MarksFile(course.root, course.assignment)) == []


def test_a_line_cut_short_by_a_crash_spoils_no_other(marks):
    put(marks, "ada")
    with marks.path.with_name(".lab3.history").open("a") as history:
        history.write('\n{"entry":{"stu')
    put(marks, "bo")
    marks.path.unlink()
    assert [mark.student for mark in marks.lost()] == ["ada", "bo"]
