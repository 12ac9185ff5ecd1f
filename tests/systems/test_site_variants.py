"""Downloads as other sites, languages and versions write them, and as unknown tools do."""

from datetime import datetime

import pytest

from grader.errors import UserError
from tests.intake.making import AREA, WORK, opened, signed, write, zipped

STUDENTS = ("ann", "bob_b", "cy")


def files_by_id(tmp_path, files):
    return {id: found.files for id, found in opened(write(tmp_path, files)).items()}


@pytest.mark.parametrize("receipts", [True, False])
@pytest.mark.parametrize("word", ["poging", "Tentative", "尝试", "Versuch", "lần thử", "प्रयास"])
def test_blackboard_in_any_language(tmp_path, word, receipts):
    files = {}
    for user in STUDENTS:
        for day in (1, 2):
            prefix = f"Opdracht_1_{user}_{word}_2026-03-0{day}-21-15-07"
            files[f"{prefix}_hw1.py"] = signed(f"{user} {day}")
            if receipts:
                files[f"{prefix}.txt"] = f"名称\uff1aA B\uff08{user}\uff09".encode()
    assert files_by_id(tmp_path, files) == {one: {"hw1.py": signed(f"{one} 2")} for one in STUDENTS}


def test_a_student_s_name_before_a_time_is_not_blackboard_s_word(tmp_path):
    files = {f"cs_hw1_{user}_2026-03-01-21-15-07_hw1.py": AREA for user in ("ann", "bob")}
    assert len(files_by_id(tmp_path, files)) == 2


@pytest.mark.parametrize("joint", ["/", " - ", "- "])
@pytest.mark.parametrize(("who", "id"), [("N012 - Jane Doe", "N012"), ("Jo Day-Lee", "jo-day-lee")])
def test_brightspace_without_a_space_before_the_date(tmp_path, who, id, joint):
    files = {
        f"40211-9107 - {who}- Mar 2, 2026 {time}{joint}hw1.py": signed(time)
        for time in ("1105 AM", "915 PM")
    }
    (found,) = opened(write(tmp_path, files)).values()
    assert (found.receipt.id, found.files) == (id, {"hw1.py": signed("915 PM")})
    assert found.receipt.time.replace(tzinfo=None) == datetime(2026, 3, 2, 21, 15)


CANVAS = {
    "one group": {"team_101": "1048_88265_hw1.py"},
    "groups": {"team_101": "1048_88265_hw1.py", "team_102": "LATE_1049_88266_hw1.py"},
    "long numbers": {"g_2026_101": "1048_88265_hw1.py", "g_2026_102": "1049_88266_hw1.py"},
    "among students": {"lab_4100": "1048_88265_hw1.py", "doe": "1042_88231_hw1.py"},
    "numbered files": {"doe": "1042_88231_20260302_hw1.py", "roe": "1043_88232_20260301_hw1.py"},
    "one numbered file": {"doe": "342_88231_20260302_hw1.py", "roe": "343_88232_hw1.py"},
}


@pytest.mark.parametrize("entries", CANVAS.values(), ids=CANVAS)
def test_canvas_tells_a_group_s_number_from_a_user_s(tmp_path, entries):
    found = opened(write(tmp_path, {f"{name}_{rest}": AREA for name, rest in entries.items()}))
    assert found.keys() == entries.keys()
    for name, rest in entries.items():
        user, _, file = rest.removeprefix("LATE_").split("_", 2)
        assert (found[name].receipt.people[0].system_id, *found[name].files) == (user, file)


def test_autolab_s_older_names_have_the_email_twice(tmp_path):
    files = {
        "a_b@example.edu_a_b@example.edu_1_hw1.py": b"old",
        "a_b@example.edu_2_hw1.py": AREA,
        "cy@example.edu_cy@example.edu_1_hw1.py": AREA,
        "di@example.edu_3_di@example.edu_hw1_code.py": AREA,
    }
    assert files_by_id(tmp_path, files) == {"a_b": WORK, "cy": WORK, "di": {"hw1_code.py": AREA}}


@pytest.mark.parametrize(
    "entries",
    [
        ("hw1__{}__20260302T2115__a.py", "hw1__{}__20260303T0900__a.py"),
        ("17 {} 2026.03.02 21.15.py", "18 {} 2026.03.03 09.00.py"),
        ("hw1_{}_20260302_211507_hw1.py", "hw1_{}_20260303_190000_hw1.py"),
        ("2026-03-02_2115_{}.py", "2026-03-03_0900_{}.py"),
        ("{} - Mar 2, 2026/hw1.py", "{} - Mar 3, 2026/hw1.py"),
        ("{} (1042) hw1.py", "{} (1042) receipt.txt"),
    ],
)
def test_an_unknown_download_is_not_taken_for_a_class_of_its_entries(tmp_path, entries):
    files = {entry.format(user): AREA for user in STUDENTS for entry in entries}
    folder = write(tmp_path / "all", files)
    for path in (folder, write(tmp_path, {"all.zip": zipped(files)}) / "all.zip"):
        with pytest.raises(UserError, match=r"not like one that the grader knows .* one student's"):
            opened(path)
    assert len(opened(*folder.iterdir())) == 6


@pytest.mark.parametrize("entry", ["{}_2026-03-02_2115.py", "2026-03-02 {}.py", "{}_hw1.py"])
def test_dated_or_prefixed_names_of_different_students_are_a_class(tmp_path, entry):
    users = (*STUDENTS, "ann_lee", "s1", "s2")
    assert len(files_by_id(tmp_path, {entry.format(user): AREA for user in users})) == len(users)
