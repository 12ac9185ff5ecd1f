import multiprocessing
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from fractions import Fraction as F
from pathlib import Path

import pytest

from grader.errors import UserError
from grader.marks.file import MarksFile
from grader.marks.row import MarkEntry
from grader.scoring.marks import Mark

TWO = Mark("mark", "puzzle", F(2), "Good.", work="0123456789")


@pytest.fixture
def marks(course):
    return MarksFile(course.root, course.assignment)


def put(marks, student, mark=TWO):
    entry = MarkEntry(student, mark)
    with marks.edit() as (_, changes):
        changes[entry.slot] = entry


def students(marks):
    return sorted(entry.student for entry in marks.read().entries())


def test_reading_creates_nothing(marks):
    assert marks.read().entries() == []
    assert not marks.path.parent.exists()


def test_four_columns_are_enough(course, marks):
    course.type_marks(
        "ADA;Puzzle;1,5;Nearly.",
        "ada;total;7;One slip.",
        "ada;;;Well done.",
        "bo;puzzle;;",
        header="Lab 3 marks\n\nStudent;Part;Points;Comment",
    )
    assert marks.read().of("Ada").marks == (
        Mark("comment", comment="Well done."),
        Mark("mark", "puzzle", F(3, 2), "Nearly."),
        Mark("override", "total", F(7), "One slip."),
    )
    assert students(marks) == ["ADA", "ada", "ada"]


def test_a_time_is_in_the_course_s_zone(course, marks):
    course.type_marks("ada,,,,Extend,2030-03-03 12:00")
    assert marks.read().of("ada").time("extend") == datetime(2030, 3, 3, 11, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bo,puzle,1", "no part `puzle`. Did you mean `puzzle`"),
        ("bo,puzzle,2.5", "out of range for puzzle. Give a number from 0 to 2"),
        ("bo,puzzle,\uff12\uff0e\uff15", "out of range"),
        ("bo,puzzle,-1", "out of range"),
        ("bo,puzzle,two", "not a number"),
        ("bo,puzzle,1,5", "is 1,5 one number"),
        ("bo,total,7", "needs a reason"),
        ("bo,,1,,deduct", "needs a reason"),
        ("bo,,7,Fine.", "points need a part"),
        (",puzzle,1", "student is blank"),
        ("bo,,,,forgive", "not an action"),
        ("bo,,1,,waive late", "takes no points"),
        ("bo,total,,,waive late", "whole hand-in"),
        ("bo,,,,extend", "needs a time"),
        ("bo,,,,extend,03/04/2030", "Write the year first"),
        ("bo,,,,extend,47539.39", "how a spreadsheet counts days"),
        ("bo,,,,,2030-03-04", "needs the action"),
        ("bo,puzzle,1,a,,,b", "more cells than the header"),
        ("Ada,puzzle,1", "disagrees with line 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(course, marks, row, cause):
    course.type_marks("ada,puzzle,2", row)
    before = marks.path.read_bytes()
    with pytest.raises(UserError, match=f"lab3.csv:3: .*{cause}"):
        put(marks, "cy")
    assert marks.path.read_bytes() == before


def test_every_bad_row_is_named_at_once(course, marks):
    course.type_marks("ada,puzzle,9", "bo,puzzle,1", "cy,riddle,1")
    with pytest.raises(UserError, match=r"csv:2: .*\n.*csv:4: "):
        marks.read()


@pytest.mark.parametrize(
    ("header", "cause"),
    [("ada,puzzle,1", "no column named `student`"), ("student,part,points,Points", "two columns")],
)
def test_a_bad_header_is_refused(course, marks, header, cause):
    course.type_marks(header=header)
    with pytest.raises(UserError, match=cause):
        marks.read()


def test_rows_that_agree_are_one_mark_and_go_together(course, marks):
    course.type_marks("ada,puzzle,2", "student,part,points", "ada,puzzle,2.0")
    (entry,) = marks.read().entries()
    with marks.edit() as (_, changes):
        changes[entry.slot] = None
    assert students(marks) == []


@pytest.mark.parametrize(
    "mark",
    [
        Mark("mark", "puzzle", F("0.125"), '=HYPERLINK("x"); é,\n- next', work="1e10000000"),
        Mark("mark", "puzzle", F(1), "5"),
        Mark("deduct", "", F(10), "No working."),
        Mark("waive design", "total"),
        Mark("handed in", time=datetime(2030, 3, 1, 20, 59, 30, tzinfo=timezone.utc)),
    ],
)
def test_a_saved_mark_reads_back_exactly(marks, mark):
    put(marks, "ada", mark)
    assert marks.read().of("ada").marks == (mark,)
    assert ',"=' not in marks.path.read_text(encoding="utf-8")


def test_full_points_that_have_no_decimal_read_back(course):
    course.edit("specs/lab3/shop.yaml", "points: 2", "points: 20/3")
    marks = MarksFile(course.root, course.assignment)
    put(marks, "ada", Mark("mark", "puzzle", F(20, 3)))
    assert marks.read().of("ada").marks[0].points == F(20, 3)


@pytest.mark.parametrize("typed", ["3 Mar 2030 12:00", "03.03.2030 12:00", "03/03/30 12:00 PM"])
def test_a_time_as_a_spreadsheet_rewrites_it(course, marks, typed):
    course.type_marks(f"ada,,,,extend,{typed}")
    assert marks.read().of("ada").time("extend") == datetime(2030, 3, 3, 11, tzinfo=timezone.utc)


def test_deductions_differ_by_their_reasons(course, marks):
    course.type_marks("ada,total,1,No working.,deduct", "ada,total,2,No tests.,deduct")
    assert [mark.points for mark in marks.read().of("ada").deductions("total")] == [2, 1]
    course.type_marks("ada,total,1,No working.,deduct", "ada,total,2,No working.,deduct")
    with pytest.raises(UserError, match="disagrees with line 2"):
        marks.read()


def test_own_columns_outlast_a_removal_and_go_back_to_the_same_mark(course, marks):
    header = "student,part,points,comment,action,Marker"
    course.type_marks("ada,puzzle,1,Why?,deduct,Kim", "ada,puzzle,2,,,Lee", header=header)
    entries = marks.read().entries()
    with marks.edit() as (_, changes):
        changes.update({entry.slot: None for entry in entries})
    assert students(marks) == []
    for entry in reversed(entries):
        put(marks, "ada", entry.mark)
    markers = {entry.mark.action: entry.own_cells["Marker"] for entry in marks.read().entries()}
    assert markers == {"deduct": "Kim", "mark": "Lee"}


def test_a_mark_fills_the_row_that_was_laid_out_for_it(course, marks):
    course.type_marks("Ada,puzzle,,Kim", header="student,part,points,Marker")
    put(marks, "ada")
    _, row = marks.path.read_text(encoding="utf-8-sig").splitlines()
    assert row.startswith("ada,puzzle,2,Kim,")


def test_a_save_keeps_what_people_added(course, marks):
    course.type_marks("Kim;bo;puzzle;1;soon", header="Our marks\nMarker;Student;Part;Points;Todo")
    put(marks, "bo", Mark("mark", "puzzle", F(1, 2)))
    title, header, row = marks.path.read_text(encoding="utf-8-sig").splitlines()
    assert (title, header) == (
        "Our marks",
        "Marker;Student;Part;Points;Todo;comment;action;time;stamp",
    )
    assert row.startswith('Kim;bo;puzzle;"0,5";soon;')


def test_git_merges_two_markers_work(course, marks):
    for student in ("bo", "di", "fay"):
        put(marks, student)
    base = marks.path.read_bytes()
    (course.root / "base").write_bytes(base)
    put(marks, "cy")
    marks.path.rename(course.root / "theirs")
    marks.path.write_bytes(base)
    put(marks, "gus")
    subprocess.run(["git", "merge-file", marks.path, "base", "theirs"], cwd=course.root, check=True)
    assert students(marks) == ["bo", "cy", "di", "fay", "gus"]


def mark_several(marks, prefix):
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda n: put(marks, f"{prefix}{n}"), range(12)))


def test_markers_at_once_lose_nothing(marks):
    others = multiprocessing.get_context("spawn").Process(target=mark_several, args=(marks, "a"))
    others.start()
    while others.is_alive() and not marks.path.exists():
        others.join(0.005)
    mark_several(marks, "b")
    others.join()
    assert len(students(marks)) == 24


def die_while_saving(marks):
    os.fsync = lambda descriptor: os._exit(9)
    put(marks, "bo")


def test_a_killed_save_leaves_the_old_file_and_no_lock(marks):
    put(marks, "ada")
    doomed = multiprocessing.get_context("spawn").Process(target=die_while_saving, args=(marks,))
    doomed.start()
    doomed.join()
    assert (doomed.exitcode, students(marks)) == (9, ["ada"])
    put(marks, "cy")
    assert students(marks) == ["ada", "cy"]
    assert sorted(os.listdir(marks.path.parent)) == [
        ".gitignore",
        ".lab3.history",
        ".lock",
        "lab3.csv",
    ]


def test_a_file_held_open_as_on_windows_is_retried_and_then_explained(marks, monkeypatch):
    refusals = [PermissionError(13, "Access is denied")] * 2
    replace = Path.replace

    def refusing(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    put(marks, "ada")
    monkeypatch.setattr(Path, "replace", refusing)
    put(marks, "bo")
    refusals += [PermissionError(13, "Access is denied")] * 100
    with pytest.raises(UserError, match="spreadsheet has it open"):
        put(marks, "cy")
    assert students(marks) == ["ada", "bo"]
