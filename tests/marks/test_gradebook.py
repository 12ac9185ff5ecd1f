import json
import pickle
import shutil
from datetime import datetime, timedelta, timezone

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.errors import UserError
from grader.gradebook import Gradebook
from grader.intake.model import Person
from grader.reports.class_record import Origin
from tests.marks.course import handin

DUE = datetime(2030, 3, 1, 21, tzinfo=timezone.utc)
LATE = DUE + timedelta(hours=5)
ADA, BO = handin("ada"), handin("bo", right=False)
ROSTER = [Person("Ada Quill", "ada@example.edu"), Person("Cy Reed", "cy@example.edu")]


def report(course, *arguments):
    return CliRunner().invoke(main, ["report", "lab3", "--course", str(course.root), *arguments])


def stale(course, id):
    return course.reopen().grade(id).parts[1].stale_mark


def test_a_mark_updates_every_output(course):
    course.grade(ADA, BO)
    course.type_marks("ada,puzzle,1.5,Say which one.")
    assert "ada: 8 -> 9.5" in report(course).output
    assert course.scores() == {"ada": "9.5", "bo": "0"}
    assert course.result("ada")["score"] == 9.5
    assert "Say which one." in (course.out / "students/ada/report.html").read_text("utf-8")
    assert "9.5" in (course.out / "index.html").read_text("utf-8")


def test_grading_alone_makes_no_marks_file(course):
    course.grade(ADA)
    assert not course.marks.parent.exists()


def test_a_worker_s_copy_scores_alike(course):
    course.type_marks("ada,puzzle,2", "ada,,,,extend,2030-03-02 03:00")
    book = pickle.loads(pickle.dumps(Gradebook(course.location, course.assignment)))
    assert book.record(ADA).row.score == 10
    assert (book.deadline("ada"), book.deadline("bo")) == (LATE, DUE)


def test_outputs_are_current_until_something_that_they_are_made_from_changes(course):
    def begun(**options):
        book = Gradebook(course.location, course.assignment, **options)
        book.begin({"ada": Origin()})
        return book

    changes = [
        lambda: course.type_marks("ada,puzzle,1"),
        lambda: course.edit("specs/lab3/shop.yaml", "points: 8", "points: 9"),
        lambda: (course.out / "students/ada/result.json").write_text("{}"),
        lambda: (course.out / "staff/judged/ada.json").unlink(),
    ]
    for change in changes:
        book = begun()
        book.finish(["ada"], [book.record(ADA, "work")])
        assert begun().is_current("ada", "work")
        assert not begun().is_current("ada", "other work")
        assert not begun(due=LATE).is_current("ada", "work")
        change()
        assert not begun().is_current("ada", "work")


def test_an_unknown_student_stops_the_run_before_it_writes(course):
    course.type_marks("ada,puzzle,1", "adda,puzzle,2")
    with pytest.raises(UserError, match=r"csv:3: no student has the ID `adda`. Did you mean `ada`"):
        course.grade(ADA, BO)
    assert not course.out.exists()


def test_classmates_marks_survive_deleting_the_reports_and_grading_one_student(course):
    course.type_marks("ada,puzzle,1", "bo,puzzle,2")
    course.grade(ADA, BO)
    shutil.rmtree(course.out)
    course.grade(ADA)
    assert "no hand-in in these reports has the ID: bo" in report(course).stderr
    course.grade(BO)
    assert course.scores() == {"ada": "9", "bo": "2"}


def test_a_copied_row_does_not_vouch_for_a_misspelt_student(course):
    course.type_marks("ada,puzzle,1")
    course.grade(ADA, BO)
    course.edit("marks/lab3.csv", "ada,", "boo,")
    with pytest.raises(UserError, match="`boo`"):
        course.reopen()


def test_the_roster_allows_an_extension_before_the_hand_in(course):
    course.type_marks("cy,,,,extend,2030-03-09")
    course.grade(ADA, roster=ROSTER)
    course.grade(handin("cy", time=LATE))
    assert course.scores() == {"ada": "8", "cy": "8"}


def test_a_mark_under_another_name_of_a_graded_student_is_not_ignored(course):
    course.type_marks("ada@example.edu,puzzle,2")
    with pytest.raises(UserError, match="no student has the ID"):
        course.grade(ADA, roster=ROSTER)


def test_a_typed_mark_is_flagged_when_the_answer_changes(course):
    course.grade(ADA, BO)
    course.type_marks("ada,puzzle,2", "bo,puzzle,1")
    course.grade(handin("ada", answer="Something else."), handin("bo", code="pass"))
    assert (stale(course, "ada"), stale(course, "bo")) == (True, False)
    assert course.scores() == {"ada": "10", "bo": "9"}


def test_a_mark_made_during_a_run_is_not_overwritten_by_it(course):
    book = Gradebook(course.location, course.assignment)
    course.type_marks("ada,puzzle,2")
    book.finish(["ada"], [book.record(ADA)])
    assert (course.scores(), course.result("ada")["score"]) == ({"ada": "10"}, 10)


def test_the_due_flag_and_the_roster_are_remembered(course):
    course.grade(handin("ada", time=LATE), due=LATE, roster=ROSTER)
    course.grade(handin("bo", time=LATE))
    course.reopen().refresh()
    statuses = {id: row["status"] for id, row in course.sheet().items()}
    assert statuses == {"ada": "graded", "bo": "rejected", "cy@example.edu": "missing"}


def test_the_first_releases_due_flag_and_roster_are_carried_over(course):
    course.grade(handin("ada", time=LATE))
    staff = course.out / "staff"
    rows = json.loads((staff / "class.json").read_bytes())["rows"]
    (staff / "class.json").write_text(json.dumps({"format": 1, "rows": rows}))
    (staff / "settings.json").unlink()
    students = {"ada": {"fingerprint": "0", "due": LATE.isoformat()}}
    roster = [{"email": "cy@example.edu"}]
    (staff / "scored.json").write_text(json.dumps({"students": students, "roster": roster}))
    for _ in range(2):
        course.reopen().refresh()
        assert course.scores() == {"ada": "8", "cy@example.edu": ""}
    assert not (staff / "scored.json").exists()


def test_a_regrade_without_the_flag_goes_back_to_the_spec(course):
    course.grade(handin("ada", time=LATE), due=LATE)
    course.grade(handin("ada", time=LATE))
    assert course.scores() == {"ada": "0"}


def test_a_run_s_flag_reaches_students_whom_it_had_no_need_to_judge(course):
    course.grade(handin("ada", time=LATE))
    book = Gradebook(course.location, course.assignment, due=LATE)
    book.begin({"ada": Origin()})
    book.finish(["ada"], [])
    assert course.scores() == {"ada": "8"}


def test_a_run_that_changes_nothing_writes_only_what_is_gone(course):
    course.grade(ADA)
    page = course.out / "index.html"
    first = page.stat().st_ino
    assert [row.id for row in course.grade()] == ["ada"]
    assert page.stat().st_ino == first
    page.unlink()
    course.grade()
    assert page.exists()
    course.grade(roster=ROSTER)
    assert course.sheet()["cy@example.edu"]["status"] == "missing"


def test_report_moves_the_deadline_for_good(course):
    course.grade(handin("ada", time=LATE), handin("bo", time=DUE, other_times=(LATE,)))
    done = report(course, "--due", "2030-03-02 03:00")
    assert "ada: 0 -> 8" in done.stdout
    assert "another attempt counts, so run `grader grade` again: bo" in done.stderr
    report(course)
    assert course.scores() == {"ada": "8", "bo": "8"}


def test_grading_one_student_brings_classmates_up_to_date(course):
    course.grade(ADA, BO)
    course.edit("specs/lab3/shop.yaml", "points: 8", "points: 6")
    course.grade(BO)
    assert (course.scores()["ada"], course.result("ada")["score"]) == ("6", 6)


def test_an_error_keeps_the_earlier_result_and_says_where(course):
    course.grade(ADA)
    for _ in range(2):
        course.grade(handin("ada", error="The worker died."))
        row = course.sheet()["ada"]
        assert (row["status"], row["score"]) == ("error", "")
        assert row["reason"].count("An earlier run gave 8.") == 1
    assert '"score": 8' in (course.out / "staff/earlier/students/ada/result.json").read_text(
        "utf-8"
    )


def test_changed_parts_ask_for_a_regrade(course):
    course.grade(ADA)
    course.edit("specs/lab3/shop.yaml", "  total:", "  sum_up:")
    done = report(course)
    assert done.exit_code == 2
    assert "parts have changed since ada was graded (sum_up, total)" in done.stderr
    assert course.scores() == {"ada": "8"}
    course.grade(handin("bo", refusal="Not a zip."))
    assert (course.sheet()["ada"]["status"], course.result("ada")["score"]) == ("error", 8)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "Run `grader grade lab3 PATH`"), (["--due", "soon"], "not a time")],
)
def test_report_explains_what_it_cannot_do(course, arguments, cause):
    done = report(course, *arguments)
    assert done.exit_code == 2
    assert cause in done.stderr
