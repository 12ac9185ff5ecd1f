"""Reading rosters, and matching their people to hand-ins."""

import pytest

from grader.errors import UserError
from grader.intake.model import Person, Receipt
from grader.intake.roster import missing, read_roster
from grader.intake.roster_matching import identified, match

EMAIL = "doe@example.edu"
ROSTERS = {
    "autolab": (
        f"S26,{EMAIL},Doe,Jane,SCS,CS,1,,101,1,A",
        Person("Jane Doe", EMAIL),
    ),
    "gradescope": (
        f"First Name,Last Name,SID,Email,Role\nJane,Doe,007,{EMAIL},Student\nT,A,,t@example.edu,TA",
        Person("Jane Doe", EMAIL, student_id="007"),
    ),
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW (1)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10\n"Doe, Jane",1042,007,doe,A,\n"Student, Test",9,,x,A,',
        Person("Doe, Jane", "", "doe", "007", "1042"),
    ),
    "small canvas": (
        'Student,ID,Section\n"Doe, Jane",1042,A',
        Person("Doe, Jane", system_id="1042"),
    ),
    "moodle": (
        f"Identifier,Full name,Email address,Grade\nParticipant 7301,Jane Doe,{EMAIL},",
        Person("Jane Doe", EMAIL, system_id="7301"),
    ),
    "blackboard": (
        "Last Name\tFirst Name\tUsername\tStudent ID\nDoe\tJane\tdoe\t007",
        Person("Jane Doe", "", "doe", "007"),
    ),
    "brightspace": (
        "OrgDefinedId,Username,End-of-Line Indicator\n#007,#doe,#",
        Person("", "", "doe", "007"),
    ),
    "typed": (
        f"Spring;;\n\nNAME;E-mail;id\n Jane  Doe ;{EMAIL};007\n;;\nJane Doe;{EMAIL};007",
        Person("Jane Doe", EMAIL, student_id="007"),
    ),
    "pasted": ("```\nName,SID\nJane Doe,1007.0\n```", Person("Jane Doe", student_id="1007")),
    "emails": (EMAIL, Person(email=EMAIL)),
}


def roster_of(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_text(text, encoding=encoding)
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "person"), ROSTERS.values(), ids=ROSTERS)
def test_rosters(tmp_path, text, person, encoding):
    assert roster_of(tmp_path, text, encoding) == (person,)


def test_namesakes_are_two_people(tmp_path):
    assert len(roster_of(tmp_path, "Name\nJane Doe\nJane Doe")) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists no students"),
        ("Name,Email", "lists no students"),
        ("Colour,Size\nred,1", "lists no students"),
        ("Name,SID\nJane Doe,1.23E+11", r"roster.csv:2: .* rounded"),
    ],
)
def test_unusable_rosters(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        roster_of(tmp_path, text)


JANE = Person("Jane Doé", EMAIL, "jd1", "007", "1042")
RICH = Person("Rich Roe", "roe@example.edu", "rr2", "008", "1043")


def by(*people, id="x"):
    return Receipt(id, people)


@pytest.mark.parametrize(
    "receipt",
    [
        by(Person(student_id="7")),
        by(Person(name="team2", system_id="1042")),
        by(Person(email="DOE@example.edu")),
        by(Person(username=EMAIL)),
        by(Person(username="JD1")),
        by(Person(email="jd1@example.edu", student_id="007")),
        by(Person(name="doejane")),
        by(Person(name="Doe, Jane", system_id="7301")),
        by(Person(name="Jane Doe", system_id="1043")),
        *map(Receipt, ["007", EMAIL, "jd1", "doe", "jane_doe"]),
        Receipt("jd1.zip", origin="jd1.zip", form="zip"),
    ],
)
def test_ways_to_match(receipt):
    assert match([JANE, RICH], [receipt]) == [(receipt,), ()]


@pytest.mark.parametrize(
    "receipt",
    [
        by(Person(name="Jane Doe", student_id="999")),
        by(Person(name="Jane Doe", email="doe@example.org")),
        by(Person(name="Jane Doe", username="jd2")),
        by(Person()),
        Receipt("jane"),
        Receipt("doe.john", origin="doe.john"),
    ],
)
def test_near_misses_match_nobody(receipt):
    assert missing([JANE, RICH], [receipt]) == (JANE, RICH)


def test_a_name_that_two_people_share_matches_neither():
    twins = [Person("Jane Doe", "a@example.edu"), Person("Jane Doe", "b@example.edu")]
    assert match(twins, [Receipt("Jane Doe")]) == [(), ()]
    receipts = [by(Person("Jane Doe", system_id=number), id=number) for number in "12"]
    assert match(twins[:1], receipts) == [()]


def test_a_namesake_with_another_number_in_the_same_system_is_someone_else():
    rich, other = by(Person("roerich", system_id="1043")), by(Person("doejane", system_id="5"))
    assert match([JANE, RICH], [other, rich]) == [(), (rich,)]


def test_a_username_matches_an_emails_local_part():
    receipt = by(Person(username="doe"))
    assert match([Person(email=EMAIL)], [receipt]) == [(receipt,)]


def test_a_group_counts_for_each_member():
    group = by(Person(email=JANE.email), Person(email=RICH.email))
    assert match([JANE, RICH], [group]) == [(group,), (group,)]


def test_two_hand_ins_of_one_person_are_both_given():
    receipts = (by(JANE, id="a"), by(JANE, id="b"))
    assert match([JANE], receipts) == [receipts]


def test_clones_match_without_their_prefix():
    assert missing([JANE, RICH], [Receipt("hw-1-jd1"), Receipt("hw-1-zed")]) == (RICH,)


@pytest.mark.parametrize(
    ("name", "matched"), [("Team A", False), ("Participant", True), ("zo1 Zed Öther", True)]
)
def test_a_moodle_team_s_number_is_not_a_participant_s(name, matched):
    receipt = Receipt("x", (Person(name, system_id="12"),), "moodle")
    assert match([Person("Zed Other", system_id="12")], [receipt]) == [(receipt,) * matched]


@pytest.mark.parametrize(
    ("entries", "matched"),
    [
        (["hw1-ann-a"], ["ann-a"]),
        (["hw1-ann-a", "hw1-ann-b"], ["ann-a", "ann-b"]),
        (["loops-ann-a", "loops-jane", "emailed", "starter", "x"], ["ann-a", "jane"]),
        (["am-ann-a", "am-ann-b", "pm_jane", "pm_b"], ["ann-a", "ann-b", "jane", "b"]),
        (["hw1-ann-a", "hw1-mary-jane"], ["ann-a"]),
        (["mary-jane", "ann-a"], ["ann-a"]),
    ],
)
def test_where_a_clone_s_prefix_ends(entries, matched):
    roster = [Person(github=name) for name in ("ann-a", "ann-b", "jane", "b")]
    found = identified(roster, map(Receipt, entries))
    assert [one.people[0].github for one in found if one.people] == matched


def test_a_roster_completes_what_a_download_says():
    given = Receipt("x", (Person("doejane", system_id="1042"),), "canvas")
    (found,) = identified([JANE], [given])
    assert (found.people, found.as_given()) == ((JANE,), given)
    assert identified([RICH], [found]) == [given]


def test_rows_that_share_an_identifier_are_one_student(tmp_path):
    text = f"Name,Email,SID\nJane Doe,{EMAIL},\nDoe Jane,DOE@example.edu,7\nA B,,n/a\nC D,,n/a"
    jane, *others = roster_of(tmp_path, text)
    assert (jane, len(others)) == (Person("Jane Doe", EMAIL, student_id="7"), 2)


@pytest.mark.parametrize(("entries", "owner"), [("bo fen", "Ada"), ("bo ada", "Bo")])
def test_the_class_shows_whether_its_folders_bear_names_from_github_or_school(entries, owner):
    roster = [Person("Ada", username="ada", github="bo"), Person("Bo", username="bo", github="fen")]
    assert identified(roster, map(Receipt, entries.split()))[0].people[0].name == owner
