"""The bulk downloads of the six course systems."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.discovery.recognise import recognise
from grader.errors import UserError
from grader.intake.layout import Layout
from grader.intake.model import Person, is_late
from grader.intake.tree import MemoryFile
from grader.systems.download import DownloadContext
from tests.intake.making import AREA, ONE_FILE, WORK, opened, signed, tarred, under, write, zipped

ZONE = ZoneInfo("America/New_York")
DUE = datetime(2026, 3, 2, 22, 0, tzinfo=ZONE)
ZIP = zipped(WORK)


@pytest.fixture(params=["zip", "unpacked", "zip in a folder", "wrapped"])
def download(request, tmp_path):
    def read(files, deadline=lambda id: DUE):
        if request.param == "unpacked":
            return opened(write(tmp_path, files), deadline=deadline)
        stored = under("export", files) if request.param == "wrapped" else files
        path = write(tmp_path, {"all_1_2_x.zip": zipped(stored)}) / "all_1_2_x.zip"
        return opened(tmp_path if "folder" in request.param else path, deadline=deadline)

    return read


def test_autolab(download):
    found = download(
        {
            "ann@example.edu_9_hw1.zip": zipped({"hw1.py": b"old"}),
            "ann@example.edu_10_hw1.zip": ZIP,
            "b_1_b@example.edu_1_hw1.zip": tarred(WORK),
            "cy@example.edu_1_hw1.zip": signed("edu"),
            "2_cy@example.org_hw1_code.zip": signed("org"),
        }
    )
    assert {id: (s.receipt.form, s.files, s.given_names) for id, s in found.items()} == {
        "ann": ("zip", WORK, {}),
        "b_1_b": ("tar", WORK, {}),
        "cy@example.edu": ("file", {"hw1.zip": signed("edu")}, {"hw1.zip": ""}),
        "cy@example.org": ("file", {"hw1_code.zip": signed("org")}, {"hw1_code.zip": ""}),
    }
    receipt = found["ann"].receipt
    assert (receipt.system, receipt.time) == ("autolab", None)
    assert receipt.people == (Person(email="ann@example.edu"),)


def test_canvas(download):
    uuid = "hw1-0a1b2c3d-0000-4000-8000-0123456789ab.py"
    found = download(
        {
            "doejane_1042_88231_hw1.py": signed(1),
            "doejane_1042_88232_1_more.py": b"",
            "doejane_LATE_1043_88260_hw1-1.py": signed(2),
            f"team_2_1044_88261_{uuid}": AREA,
            "roe--rich-late_1045_88262_hw1-2.zip": ZIP,
            "LATE_anon_Xy3Zq_88263_hw1.py": AREA,
            "poe_1046_text.html": b"<p>",
            "emailed.zip": ZIP,
        }
    )
    assert {id: (s.receipt.marked_late, s.files, s.given_names) for id, s in found.items()} == {
        "doejane-1042": (False, {"hw1.py": signed(1), "1_more.py": b""}, {}),
        "doejane-1043": (True, {"hw1-1.py": signed(2)}, {"hw1-1.py": "hw1.py"}),
        "team_2": (False, {uuid: AREA}, {uuid: "hw1.py"}),
        "roe--rich": (True, WORK, {}),
        "anon-Xy3Zq": (True, WORK, {}),
        "poe": (False, {"text.html": b"<p>"}, {}),
        "emailed": (False, WORK, {}),
    }
    assert found["team_2"].receipt.people == (Person(name="team_2", system_id="1044"),)
    assert (found["poe"].receipt.system, found["emailed"].receipt.system) == ("canvas", None)


def test_canvas_with_one_student(download):
    found = download({"doejane_1042_88231_hw1.zip": ZIP})
    assert (found["doejane"].receipt.system, found["doejane"].files) == ("canvas", WORK)


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
    found = download(
        {
            f"Jane Doe_7301_assignsubmission_file{joint}hw1.py": signed(1),
            f"Jane Doe_7301_assignsubmission_onlinetext{joint}onlinetext.html": b"",
            f"Jane Doe_7302_assignsubmission_file{joint}hw1.zip": ZIP,
            f"Default team_assignsubmission_file{joint}hw1.py": AREA,
            f"Zoë Poe_7303_assignsubmission_onlinetext{joint}onlinetext.html": b"",
        }
    )
    assert {id: (s.receipt.form, s.files) for id, s in found.items()} == {
        "jane-doe-7301": ("file", {"hw1.py": signed(1)}),
        "jane-doe-7302": ("zip", WORK),
        "default-team": ("file", WORK),
        "zoë-poe": ("file", {"onlinetext.html": b""}),
    }
    assert found["zoë-poe"].receipt.people == (Person(name="Zoë Poe", system_id="7303"),)


def blackboard_attempt(user, time, data):
    prefix = f"Home_work 1_{user}_attempt_2026-03-{time}"
    receipt = f"Nom : Jane (Jo) Doe ({user})\r\nFichiers :\r\n"
    if data is None:
        return {f"{prefix}.txt": receipt.encode()}
    receipt += f"\tOriginal : hw1 é.py\r\n\tFichier : {prefix}_hw1 c3a9.py\r\n"
    return {f"{prefix}.txt": receipt.encode(), f"{prefix}_hw1 c3a9.py": data}


def test_blackboard(download):
    files = {"Home_work 1_no_receipt_attempt_2026-03-01-10-00-00_hw1.zip": ZIP}
    for user in ("doe_jane", "extended"):
        for time in ("01-09-00-00", "02-22-00-59", "02-22-01-00"):
            files |= blackboard_attempt(user, time, signed(time))
    for time in ("03-09-00-00", "04-09-00-00"):
        files |= blackboard_attempt("late", time, signed(time))
    files |= blackboard_attempt("late", "05-09-00-00", None)
    files |= blackboard_attempt("silent", "01-09-00-00", None)
    found = download(files, lambda id: DUE + timedelta(days=id == "extended"))
    assert {id: submission.files for id, submission in found.items()} == {
        "doe_jane": {"hw1 é.py": signed("02-22-00-59")},
        "extended": {"hw1 é.py": signed("02-22-01-00")},
        "late": {"hw1 é.py": signed("04-09-00-00")},
        "no_receipt": WORK,
        "silent": {},
    }
    receipt = found["doe_jane"].receipt
    assert receipt.people == (Person(name="Jane (Jo) Doe", username="doe_jane"),)
    assert receipt.time == DUE + timedelta(seconds=59)
    assert receipt.other_times == (DUE - timedelta(hours=37), DUE + timedelta(minutes=1))
    assert "no files" in found["silent"].receipt.refusal


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(download, joint):
    found = download(
        {
            f"40211-9107 - Jane Doe - Mar 2, 2026 120 PM{joint}hw1.py": signed("early"),
            f"40211-9107 - Jane Doe - Mar 2, 2026 915 PM{joint}hw1.py": AREA,
            f"40211-9107 - Jane Doe - Mar 2, 2026 915 PM{joint}a - b.py": b"",
            f"40211-9107 - Jane Doe - Mar 3, 2026 1205 AM{joint}hw1.py": signed("late"),
            f"40212-9107 - rroe - Rich Roe - March 2, 2026 1:10 PM{joint}hw1.zip": ZIP,
            f"40213-9107 - Zoé Poe - 2 févr. 2026 09h15{joint}hw1.py": signed(2),
            f"40213-9107 - Zoé Poe - 3 févr. 2026 09h15{joint}hw1.py": signed(3),
            "index.html": b"",
        }
    )
    assert {id: (s.receipt.time, s.files) for id, s in found.items()} == {
        "jane-doe": (DUE.replace(hour=21, minute=15), {**WORK, "a - b.py": b""}),
        "rroe": (DUE.replace(hour=13, minute=10), WORK),
        "zoé-poe": (None, {f"{day} févr. 2026 09h15/hw1.py": signed(day) for day in (2, 3)}),
    }
    assert found["rroe"].receipt.people == (Person("Rich Roe", "", "rroe", "", "40212"),)
    assert found["rroe"].receipt.form == "zip"


METADATA = b"""---
submission_11:
  :submitters:
  - :name: Rich Roe
    :sid: 007
    :email: roe@example.edu
  - :name: Jane Doe
    :sid:
    :email: doe@example.edu
  :created_at: &1 2026-03-02 19:00:30.123456000 -08:00
  :results:
    tests:
    - output: |
        ...
...
submission_12:
  :submitters:
  - :name: No
    :email: no@example.edu
  :created_at: *1
submission_13:
  :submitters: null
  :created_at: 2026-03-03 03:01:00.000000000 Z
"""


def test_gradescope(download):
    files = {f"submission_{n}/hw1.py": signed(n) for n in (11, 13, 14)}
    found = download({**files, "submission_metadata.yml": METADATA})
    assert {id: (s.receipt.time, s.files) for id, s in found.items()} == {
        "doe+roe": (DUE + timedelta(seconds=30), {"hw1.py": signed(11)}),
        "no": (DUE + timedelta(seconds=30), {}),
        "submission_13": (DUE + timedelta(minutes=1), {"hw1.py": signed(13)}),
        "submission_14": (None, {"hw1.py": signed(14)}),
    }
    receipt = found["doe+roe"].receipt
    assert (receipt.form, receipt.time.hour) == ("folder", 22)
    assert receipt.people == (
        Person("Jane Doe", "doe@example.edu"),
        Person("Rich Roe", "roe@example.edu", student_id="007"),
    )


@pytest.mark.parametrize("metadata", [b"a: [", b"", b"[" * 5000])
def test_unusable_gradescope_metadata(download, metadata):
    with pytest.raises(UserError, match="Export the submissions again"):
        download({"submission_1/hw1.py": AREA, "submission_metadata.yml": metadata})


def test_what_a_student_includes_does_not_stop_or_rename_the_class(tmp_path):
    files = {"ann/submission_metadata.yml": b"[", "bob/roe_1042_88231_hw1.py": AREA}
    assert list(opened(write(tmp_path, files))) == ["ann", "bob"]


def test_downloads_among_other_hand_ins(tmp_path):
    canvas = zipped({"doe_1042_1_hw1.py": AREA, "roe_1043_2_hw1.py": AREA})
    files = {"am.zip": canvas, "pm.zip": canvas, "emailed.py": AREA}
    assert list(opened(write(tmp_path, files))) == [
        "doe-1042-am", "doe-1042-pm", "emailed", "roe-1043-am", "roe-1043-pm",
    ]  # fmt: skip


def test_entries_of_a_download_given_one_by_one(tmp_path):
    files = {"doe_1042_1_hw1.py": AREA, "doe_1042_2_more.py": b""}
    write(tmp_path, files)
    assert opened(*(tmp_path / name for name in files))["doe"].files == {**WORK, "more.py": b""}


def test_the_whole_minute_of_the_deadline_is_on_time():
    assert not is_late(DUE + timedelta(seconds=59.999), DUE)
    assert is_late((DUE + timedelta(seconds=60)).astimezone(timezone.utc), DUE)
    assert not is_late(None, DUE)
    assert not is_late(DUE, None)
    repeated_hour = datetime(2026, 11, 1, 1, 30, tzinfo=ZONE)
    assert is_late(repeated_hour.replace(minute=10, fold=1), repeated_hour)


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def joined(letters, joints):
    word = st.text(letters, min_size=1, max_size=5)
    return st.builds(str.join, st.sampled_from(joints), st.lists(word, min_size=1, max_size=3))


FULL_NAMES = joined("abZéñ李'", " -")
USERNAMES = joined("ab19é", "_.-")
FILE_NAMES = joined("abH19é", ["_", " ", "-", " - ", "."]).map("{}.py".format)
NUMBERS = st.integers(100, 10**9).map(str)
TIMES = st.datetimes(datetime(2001, 1, 1), datetime(2099, 1, 1)).map(
    lambda time: time.replace(second=0, microsecond=0, fold=0, tzinfo=ZONE)
)


def parsed(*names):
    context = DownloadContext(ZONE, Layout(ONE_FILE))
    download = recognise([MemoryFile(name, 0, b"") for name in names], context)
    piece = download.pieces[0]
    return download.system.name, *piece.owner.people, piece.uploads[0].name, piece.time


@seeded
@given(USERNAMES, st.integers(1, 999), FILE_NAMES)
def test_autolab_names(user, version, file):
    emails = [f"{user}@example.edu", "zed@example.edu"]
    names = (f"{version}_{e}_{file}" if "_" in file else f"{e}_{version}_{file}" for e in emails)
    assert parsed(*names) == ("autolab", Person(email=emails[0]), file, None)


@seeded
@given(joined("abé李", ["", "_", "_2"]), st.sampled_from(["", "_LATE"]), NUMBERS, FILE_NAMES)
def test_canvas_names(name, late, user, file):
    person = Person(name=name, system_id=user)
    assert parsed(f"{name}{late}_{user}_88231_{file}") == ("canvas", person, file, None)


@seeded
@given(FULL_NAMES, NUMBERS, FILE_NAMES)
def test_moodle_names(name, number, file):
    person = Person(name=name, system_id=number)
    assert parsed(f"{name}_{number}_assignsubmission_file_{file}") == ("moodle", person, file, None)


@seeded
@given(joined("Hé1", "_ -"), USERNAMES, TIMES, FILE_NAMES)
def test_blackboard_names(title, user, time, file):
    names = (f"{title}_{who}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}" for who in (user, "zed"))
    assert parsed(*names) == ("blackboard", Person(username=user), file, time)


@seeded
@given(FULL_NAMES, NUMBERS, TIMES, FILE_NAMES)
def test_brightspace_names(name, user, time, file):
    date = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
    person = Person(name=name, system_id=user)
    assert parsed(f"{user}-9 - {name} - {date} - {file}") == ("brightspace", person, file, time)


@pytest.mark.parametrize("extra", ["README.txt", "essay.pdf"])
def test_a_later_attempt_without_code_does_not_replace_the_code(tmp_path, extra):
    files = {
        "40211-9107 - Jane Doe - Mar 2, 2026 120 PM - hw1.py": AREA,
        f"40211-9107 - Jane Doe - Mar 2, 2026 121 PM - {extra}": b"Sorry, I forgot this.",
    }
    found = opened(write(tmp_path, files))["jane-doe"]
    assert (found.files, found.receipt.other_times) == ({"hw1.py": AREA}, ())
