import zipfile
from datetime import datetime, timezone

import pytest

from grader.intake.model import Person
from tests.marks.course import by, handin
from tests.systems.exporting import BRIGHTSPACE, CANVAS, MOODLE, SHEETS, Exported, cells

LATE = datetime(2030, 3, 2, 12, tzinfo=timezone.utc)


def changes(sheet, rows):
    """Each cell that differs, by row and column."""
    return {
        (r, c): new
        for r, (before, after) in enumerate(zip(cells(sheet), rows, strict=True))
        for c, (old, new) in enumerate(zip(before, after, strict=True))
        if old.strip() != new.strip()
    }


@pytest.mark.parametrize(
    ("target", "cell", "encoding"),
    [
        ("canvas", (2, 6), "utf-8-sig"),
        ("moodle", (1, 4), "utf-8"),
        ("blackboard", (1, 3), "utf-16"),
        ("brightspace", (1, 2), "utf-8"),
    ],
)
def test_only_a_real_grade_changes_a_cell(course, target, cell, encoding):
    course.type_marks("ada,puzzle,1.5")
    course.grade(handin("ada"), handin("bo", error="The worker died."), handin("zed"))
    done = Exported(course, target, SHEETS[target], encoding=encoding)
    assert changes(SHEETS[target], done.rows) == {cell: "9.5"}
    assert "A grader error, so left as they are; grade them again (1): bo" in done.warnings
    assert "match nobody on the list, so not exported (1): zed" in done.warnings
    assert "maximum" not in done.warnings


def test_whatever_may_not_be_final_is_warned_of(course):
    course.grade(handin("ada"), handin("bo", time=LATE))
    done = Exported(course, "canvas", CANVAS)
    assert changes(CANVAS, done.rows) == {(2, 6): "8", (3, 6): "0"}
    assert done.warnings.splitlines() == [
        "Warning: No hand-in found, so left as they are (1): cy",
        "Warning: Still waiting for a marker (`grader review`), so not final (1): ada",
        "Warning: Rejected, so given 0 (1): bo",
        "Warning: Replaces another grade (1): bo from 7.00 to 0",
    ]


def test_a_mark_typed_since_the_run_is_exported_and_reported(course):
    course.grade(handin("ada"))
    course.type_marks("ada,puzzle,2")
    assert Exported(course, "canvas", CANVAS).rows[2][6] == "10"
    assert course.result("ada")["score"] == 10


@pytest.mark.parametrize(
    ("target", "expected", "warning"),
    [("canvas", "11", "Above the maximum of 10"), ("moodle", "10", "Lowered to 10")],
)
def test_a_bonus_above_the_maximum(course, target, expected, warning):
    course.type_marks("ada,puzzle,2")
    course.grade(handin("ada", bonus=True))
    done = Exported(course, target, SHEETS[target])
    assert list(changes(SHEETS[target], done.rows).values()) == [expected]
    assert warning in done.warnings


def test_another_maximum_is_warned_of(course):
    course.grade(handin("ada"))
    done = Exported(course, "canvas", CANVAS.replace("10.00", "100.00"))
    assert "maximum is 10, but Canvas's is 100" in done.warnings


def test_each_member_of_a_group_gets_its_grade_unless_they_have_another(course):
    team = by({"username": "ada"}, {"username": "bo"}, {"username": "cy"})
    course.grade(handin("team", **team), handin("solo", right=False, **by({"username": "cy"})))
    done = Exported(course, "canvas", CANVAS)
    assert changes(CANVAS, done.rows) == {(2, 6): "8", (3, 6): "8"}
    assert "Several hand-ins, so left as they are (1): cy has solo and team" in done.warnings


def test_one_system_s_numbers_mean_nothing_in_another(course):
    course.grade(handin("ada"), handin("x", **by({"system_id": "12"}, system="moodle")))
    assert changes(CANVAS, Exported(course, "canvas", CANVAS).rows) == {(2, 6): "8"}


@pytest.mark.parametrize(
    ("target", "sheet"),
    [("canvas", CANVAS.replace("7.00", "EX")), ("moodle", MOODLE.replace('Yes,"Fri', 'No,"Fri'))],
)
def test_an_excused_or_locked_grade_stays(course, target, sheet):
    course.grade(handin("ada"), handin("bo"))
    done = Exported(course, target, sheet)
    assert len(changes(sheet, done.rows)) == 1
    assert "so left as they are (1): bo" in done.warnings


def test_a_name_that_is_a_formula_stays_text(course):
    course.grade(handin("ada", **by({"name": "=1+1", "username": "ada"})))
    assert Exported(course, "canvas").rows[1][0] == "'=1+1"
    assert Exported(course, "canvas", CANVAS.replace("Quill, Ada", "@A1")).rows[2][0] == "'@A1"


def test_a_column_is_never_guessed(course):
    course.grade(handin("ada"))
    sheet = CANVAS.replace("Lab 3 (", "Shop (")
    done = Exported(course, "canvas", sheet)
    assert (done.code, done.rows) == (2, None)
    assert "--column from `Lab 30 (54)` or `Shop (55)`" in done.warnings
    assert changes(sheet, Exported(course, "canvas", sheet, "--column", "shop").rows) == {
        (2, 6): "8"
    }


def test_moodle_gets_each_student_s_own_report(course):
    course.grade(handin("ada"), handin("bo", error="The worker died."))
    done = Exported(course, "moodle", MOODLE)
    with zipfile.ZipFile(done.path.with_name("moodle-feedback.zip")) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    report = (course.out / "students/ada/report.html").read_bytes()
    assert files == {"Ada Q Quill_71_assignsubmission_file_/report.html": report}


def test_a_worksheet_in_another_language_is_filled_in(course):
    sheet = "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in71;Ada Quill;;9,50\n"
    course.type_marks("quill,puzzle,2")
    course.grade(handin("quill", **by({"system_id": "71"}, system="moodle")))
    assert "--column" in Exported(course, "moodle", sheet).warnings
    done = Exported(course, "moodle", sheet, "--column", "Bewertung")
    assert done.path.read_text("utf-8").splitlines()[1] == 'Teilnehmer/in71,Ada Quill,9.5,"9,50"'


def test_a_sheet_with_semicolons_gets_decimal_commas(course):
    course.type_marks("ada,puzzle,0.5")
    course.grade(handin("ada"))
    assert Exported(course, "brightspace", BRIGHTSPACE.replace(",", ";")).rows[1][2] == "8,5"


def test_canvas_and_brightspace_can_do_without_a_sheet(course):
    course.grade(handin("ada", **by({"name": "quillada", "system_id": "11"}, system="canvas")))
    assert Exported(course, "canvas", None, "--column", "Lab 3").rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 3"],
        ["quillada", "11", "", "", "", "8"],
    ]
    assert "Known only by name" in Exported(course, "brightspace").warnings
    course.reopen(roster=[Person("Ada Quill", username="aq", student_id="001")]).refresh()
    assert Exported(course, "brightspace").rows == [
        ["OrgDefinedId", "Username", "CS 1, Lab 3 Points Grade", "End-of-Line Indicator"],
        ["001", "aq", "8", "#"],
    ]


@pytest.mark.parametrize("target", ["moodle", "blackboard"])
def test_the_others_ask_for_theirs(course, target):
    course.grade(handin("ada"))
    done = Exported(course, target)
    assert (done.code, done.rows) == (2, None)
    assert "--sheet" in done.warnings


def test_autolab_gets_a_cell_for_each_part(course):
    def student(id, **fields):
        return handin(id, **by({"email": f"{id}@example.edu"}, system="autolab"), **fields)

    course.type_marks("di,puzzle,2", "di,,1,No working.,deduct")
    course.grade(
        student("ada"),
        student("bo", time=LATE),
        student("cy", error="!"),
        student("di", bonus=True),
    )
    assert Exported(course, "autolab").rows == [
        ["ada@example.edu", "8", "", "0", ""],
        ["bo@example.edu", "0", "0", "0", ""],
        ["di@example.edu", "7.27", "1.82", "0.91", ""],
    ]


def test_autolab_leaves_the_cell_of_a_bundle_s_fault_problem_alone(course):
    course.grade(handin("ada@example.edu"))
    done = Exported(course, "autolab", None, "--fault-problem")
    assert done.rows == [["ada@example.edu", "8", "", "0", "", ""]]
    assert Exported(course, "canvas", None, "--fault-problem").code == 2


def test_autolab_takes_emails_from_a_roster(course):
    course.grade(handin("ada"))
    assert "No email is known" in Exported(course, "autolab").warnings
    done = Exported(course, "autolab", "s30,Ada@example.edu,Quill,Ada\n")
    assert done.rows == [["Ada@example.edu", "8", "", "0", ""]]


def test_an_export_never_replaces_the_marks(course):
    course.type_marks("ada,puzzle,2")
    course.grade(handin("ada"))
    before = course.marks.read_bytes()
    assert Exported(course, "canvas", None, "--out", str(course.marks)).code == 2
    assert course.marks.read_bytes() == before


@pytest.mark.parametrize(
    ("target", "sheet"),
    [
        ("canvas", CANVAS.replace("s Possible", "s\xa0Possible").replace("10.00", "\uff12\uff10")),
        ("brightspace", BRIGHTSPACE.replace(":10", ":20").upper()),
    ],
)
def test_the_maximum_is_read_however_the_sheet_spells_it(course, target, sheet):
    course.grade(handin("ada"))
    assert "'s is 20." in Exported(course, target, sheet).warnings
