"""What each system would store, were an export uploaded to it."""

import pytest

from grader.intake.roster import read_roster
from tests.marks.course import by, handin
from tests.systems import importers
from tests.systems.exporting import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, SHEETS, Exported

IN_CANVAS = [
    ("11", "s1", "ada", "Quill, Ada"),
    ("12", "s2", "bo", "Fennel, Bo"),
    ("13", "s3", "cy", "Reed, Cy"),
]
# Ada's name on GitHub is Bo's login at school.
CLONES = (handin("lab-3-bo"), handin("lab-3-fen-nel", right=False))
ROSTERS = {
    "emails": "identifier,github_username,github_id,name\n"
    "ada@example.edu,Bo,1,\nbo@example.edu,fen-nel,2,\ncy@example.edu,,,",
    "logins": "identifier,github_username,github_id,name\nada,bo,1,\nbo,fen-nel,2,",
    "numbers": "roster_identifier,github_username\ns1,bo\ns2,fen-nel",
    "names": 'identifier,github_username,name\n"Quill, Ada",bo,q\n"Fennel, Bo",fen-nel,',
    "both": "Name,NetID,GitHub\nAda Quill,ada,@bo\nBo Fennel,bo,https://git.example.org/fen-nel/",
}


def roster(course, text):
    (course.root / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(course.root / "roster.csv")


@pytest.mark.parametrize("listing", ROSTERS)
def test_clones_reach_canvas_through_a_roster_of_github_names(course, listing):
    course.grade(*CLONES, roster=roster(course, ROSTERS[listing]))
    done = Exported(course, "canvas", CANVAS)
    assert importers.canvas(done.path, IN_CANVAS, "Lab 3") == {"11": 8, "12": 0, "13": 6}


@pytest.mark.parametrize("listing", ["numbers", "names", "both"])
def test_they_reach_it_without_its_sheet_too(course, listing):
    course.grade(*CLONES, roster=roster(course, ROSTERS[listing]))
    done = Exported(course, "canvas", None, "--column", "Lab 3")
    assert importers.canvas(done.path, IN_CANVAS, "Lab 3") == {"11": 8, "12": 0}


def test_clones_reach_every_other_system(course):
    course.grade(*CLONES, roster=roster(course, ROSTERS["emails"]))
    done = Exported(course, "moodle", MOODLE)
    assert importers.moodle_worksheet(done.path, 10) == {71: 8, 72: 0}
    done = Exported(course, "blackboard", BLACKBOARD, encoding="utf-16")
    assert importers.blackboard(done.path, 550) == {"ada": 8, "bo": 0}
    done = Exported(course, "brightspace", BRIGHTSPACE)
    assert importers.brightspace(done.path, "Lab 3") == {"ada": 8, "bo": 0}
    emails = ["ada@example.edu", "bo@example.edu"]
    assert importers.autolab(Exported(course, "autolab").path, emails, "abc") == {
        "ada@example.edu": {"a": 8, "c": 0},
        "bo@example.edu": {"a": 0, "c": 0},
    }


def test_a_roster_given_later_names_the_students_and_a_corrected_one_renames_them(course):
    def named(text):
        course.reopen(roster=roster(course, f"Name,Email,SID,GitHub\n{text}")).refresh(ids=())
        row = course.sheet()["lab-3-bo"]
        return row["name"], row["email"], row["student_id"]

    course.grade(*CLONES)
    assert named("Ada Quill,ada@example.edu,7,bo") == ("Ada Quill", "ada@example.edu", "7")
    pages = ("index.html", "students/lab-3-bo/report.html", "staff/reports/lab-3-bo.html")
    assert all("Ada Quill" in (course.out / page).read_text("utf-8") for page in pages)
    course.grade(handin("lab-3-late"))
    assert course.sheet()["lab-3-bo"]["name"] == "Ada Quill"
    assert named("Cy Reed,,,bo") == ("Cy Reed", "", "")
    assert named("Cy Reed,,,reed") == ("", "", "")


def test_a_roster_that_writes_an_id_otherwise_loses_no_grade(course):
    course.grade(handin("ada"), roster=roster(course, "Username,SID\nada,900"))
    done = Exported(course, "canvas", CANVAS)
    assert importers.canvas(done.path, IN_CANVAS, "Lab 3")["11"] == 8


def test_a_student_who_is_listed_twice_is_said_to_be_and_gets_the_grade(course):
    course.grade(handin("ada"))
    done = Exported(course, "canvas", CANVAS + '"Quill, Ada",11,s1,ada,B,,3,\n')
    assert importers.canvas(done.path, IN_CANVAS, "Lab 3")["11"] == 8
    assert "twice; each has one grade (1): ada on lines 3 and 6" in done.warnings
    assert "Wrote 1 grade " in done.output


def test_a_login_that_two_students_have_is_said_to_be_and_matches_neither(course):
    course.grade(handin("ada"), handin("cy"))
    done = Exported(course, "canvas", CANVAS.replace("s2,bo", "s2,ada"))
    assert importers.canvas(done.path, IN_CANVAS, "Lab 3") == {"12": 7, "13": 8}
    assert "twice, for different students (1): ada" in done.warnings


def test_a_roster_that_gives_one_name_to_two_students_is_said_to(course):
    course.grade(*CLONES, roster=roster(course, "Name,GitHub\nAda Quill,bo\nCy Reed,bo"))
    (caution,) = course.reopen().cautions()
    assert "lists these twice" in caution and caution.endswith(": bo")
    assert course.sheet()["lab-3-bo"]["name"] == ""


@pytest.mark.parametrize("target", SHEETS)
def test_another_system_s_sheet_is_refused(course, target):
    course.grade(handin("ada"))
    for system in SHEETS.keys() - {target}:
        done = Exported(course, target, SHEETS[system], "--column", "Lab 3")
        assert (done.code, done.rows) == (2, None)


def test_a_blackboard_sheet_in_another_language(course):
    course.grade(handin("ada"))
    sheet = BLACKBOARD.replace("Last Name", "Achternaam").replace("First Name", "Voornaam")
    done = Exported(course, "blackboard", sheet.replace("Username", "Naam"), encoding="utf-16")
    assert importers.blackboard(done.path, 550) == {"ada": 8, "bo": 7}


TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ada Quill,Submitted,Team_A,,10,-
Participant 2,Bo Fennel,Submitted,Team_A,,10,-
Participant 3,Cy Reed,Submitted,Team B,,10,-
"""


def test_moodle_s_teams_get_their_own_grades_and_reports(course):
    course.grade(
        handin("a", **by({"name": "Team A", "system_id": "3"}, system="moodle")),
        handin("b", right=False, **by({"name": "Team B", "system_id": "1"}, system="moodle")),
    )
    done = Exported(course, "moodle", TEAMS)
    assert importers.moodle_worksheet(done.path, 10) == {1: 8, 2: 8, 3: 0}
    assert importers.moodle_feedback(done.path.with_name("moodle-feedback.zip")) == {
        3: (course.out / "students/a/report.html").read_bytes(),
        1: (course.out / "students/b/report.html").read_bytes(),
    }
    assert "Upload the worksheet first" in done.output
    german = TEAMS.replace("Group,Grade", "Gruppe,Bewertung")
    done = Exported(course, "moodle", german, "--column", "Bewertung")
    assert [row[4] for row in done.rows[1:]] == ["8", "8", "0"]


def test_a_report_that_could_reach_another_team_is_not_sent(course):
    course.grade(handin("ada_quill"))
    done = Exported(course, "moodle", TEAMS)
    assert importers.moodle_worksheet(done.path, 10) == {1: 8}
    assert not done.path.with_name("moodle-feedback.zip").exists()
    assert "could reach another team (1): ada_quill" in done.warnings
