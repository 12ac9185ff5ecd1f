"""Telling a class from one hand-in, and naming the students."""

import pickle
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.discovery.discover import discover
from grader.errors import UserError
from grader.intake.ids import safe_id, unique_ids
from tests.intake.making import (
    AREA,
    BOTH,
    ONE_FILE,
    TWO_FILES,
    VOLUME,
    WORK,
    opened,
    signed,
    tarred,
    under,
    write,
    zipped,
)

ZIP = zipped(WORK)
PAIR = {"ann.zip": ZIP, "bob.zip": ZIP}
OUTPUT = {"index.html": b"", "grades.csv": b"", "students/ann/report.html": b""}

ONE_FILE_FOLDERS = {
    "every form": (
        {"ann.zip": ZIP, "bob.tar.gz": tarred(WORK), "cy.py": AREA, "di.ott/hw1.py": AREA},
        "ann bob cy di.ott",
    ),
    "bare files": ({"ann.py": AREA, "bob.py": AREA}, "ann bob"),
    "bare files, one empty": ({"ann.py": AREA, "bob.py": b""}, "ann bob"),
    "bare files, none right": ({"ann.py": b"?", "bob.py": b""}, "ann bob"),
    "bare files in UTF-16": (
        {"hw1.py": AREA, "ann.py": AREA.decode().encode("utf-16")},
        "ann hw1",
    ),
    "names after the title": ({"hw1_ann.py": AREA, "hw1_bob.py": AREA}, "hw1_ann hw1_bob"),
    "numbers": ({"p1.py": AREA, "p2.py": AREA}, "p1 p2"),
    "numbered submissions": ({"submission_1.py": AREA, "submission_2.py": AREA}, None),
    "saved attachments": ({f"hw1 ({n}).py": AREA for n in range(5)}, None),
    "saved zips": ({"hw1.zip": ZIP, "hw1 (1).zip": ZIP}, None),
    "a stray file of the right name": ({**PAIR, "hw1.py": AREA}, "ann bob hw1"),
    "a stray file and one student": ({"ann/hw1.py": AREA, "hw1.py": AREA}, "ann hw1"),
    "a stray file and a broken zip": ({"ann.zip": ZIP[:50], "hw1.py": AREA}, "ann hw1"),
    "paperwork and litter": (
        {**PAIR, "README.md": b"", "roster.csv": b"", ".DS_Store": b"", "._ann.zip": b"",
         "Thumbs.db": b"", "__MACOSX/x": b"", ".gitkeep": b"", **under("out", OUTPUT)},
        "ann bob",
    ),
    "an empty folder": ({"ann/hw1.py": AREA, "bob/": b""}, "ann bob"),
    "a document": ({"ann.zip": ZIP, "bob.pdf": b"%PDF"}, "ann bob"),
    "a student with a common word for a name": ({"an/hw1.py": AREA, "bob/hw1.py": AREA}, "an bob"),
    "clones": (
        {"hw1-ann/hw1.py": AREA, "hw1-ann/.git/HEAD": b"", "hw1-bob/src/hw1.py": AREA},
        "hw1-ann hw1-bob",
    ),
    "a wrapped class": (under("all", PAIR), "ann bob"),
    "a zipped class": ({"all.zip": zipped(PAIR)}, "ann bob"),
    "a class whose name looks like Canvas's": ({"cs1_2026_4_all.zip": zipped(PAIR)}, "ann bob"),
    "dates that look like Canvas's numbers": (
        {"hw1_2026_10_ann.py": AREA, "hw1_2026_10_bob.py": AREA},
        None,
    ),
    "sections": (
        {**under("am", PAIR), "pm/cy.py": AREA, "pm/di.py": AREA},
        "ann bob cy di",
    ),
    "students with drafts are not sections": (
        {f"{who}/{name}": AREA for who in ("ann", "bob") for name in ("hw1.py", "x.py", "y.py")},
        "ann bob",
    ),
    "a section among hand-ins": ({"cy.zip": ZIP, **under("pm", PAIR)}, "ann bob cy"),
    "a student with two copies among hand-ins": (
        {"cy.zip": ZIP, "di/laptop/hw1.py": AREA, "di/desktop/hw1.py": AREA},
        "cy di",
    ),
    "a class of one with drafts": (under("ann", {**WORK, "x.py": AREA, "y.py": AREA}), "ann"),
    "a class of one zip": ({"ann.zip": ZIP, "README": b""}, "ann"),
    "a class of one file": ({"ann.py": AREA}, "ann"),
    "a class of one folder": (under("ann", WORK), "ann"),
    "one student": (WORK, "given"),
    "one student with a module": ({**WORK, "shapes.py": b"def f(): pass"}, "given"),
    "one student, renamed": ({"hw1 (1).py": AREA, "shapes.py": b""}, "given"),
    "one student, renamed, with a module and data": (
        {"mine.py": b"import shapes\nopen('sides.txt')\n" + AREA, "shapes.py": b"",
         "sides.txt": b""},
        "given",
    ),
    "one student with copies": (
        {**WORK, "hw1 copy.py": AREA, "hw1_v2.py": AREA, "old/hw1.py": AREA},
        "given",
    ),
    "one student with their own zip": ({**WORK, "given.zip": ZIP}, "given"),
    "one student with other folders": ({**WORK, "cats/a.png": b"", "dogs/b.png": b""}, "given"),
    "one student, wrapped": (under("Homework 1", WORK), "given"),
    "one student with src and tests": ({"src/hw1.py": AREA, "tests/test_hw1.py": b""}, "given"),
    "one student's zip": ({"hw1.zip": ZIP}, "given"),
}  # fmt: skip

TWO_FILE_FOLDERS = {
    "a reference": ({**BOTH, "variants/a.py": AREA, "variants/b.py": AREA}, "given"),
    "all renamed": ({"first.py": AREA, "second.py": VOLUME}, "given"),
    "bare files for different problems": ({"ann.py": AREA, "bob.py": VOLUME}, "ann bob"),
    "bare files, one empty": ({"ann.py": AREA, "bob.py": b""}, "ann bob"),
    "students who renamed everything, and repeat a function": (
        {f"{who}/{name}": code for who in ("ann", "bob")
         for name, code in {"x.py": AREA, "y.py": VOLUME, "z.py": VOLUME}.items()},
        "ann bob",
    ),
    "drafts": ({**BOTH, "maybe.py": AREA, "perhaps.py": AREA}, "given"),
    "a folder for each problem": ({"part1/1.area.py": AREA, "part2/x.py": VOLUME}, "given"),
    "beside its zip": ({**under("Homework2", BOTH), "Homework2.zip": zipped(BOTH)}, "given"),
    "students who did different problems": (
        {"ann/1.area.py": AREA, "bob/2.volume.py": VOLUME},
        "ann bob",
    ),
    "students with everything in one file": (
        {"ann.py": AREA + VOLUME, "bob.py": AREA + VOLUME},
        "ann bob",
    ),
    "a class with the starter": ({**BOTH, "ann.zip": zipped(BOTH)}, "1.area 2.volume ann"),
}  # fmt: skip


@pytest.mark.parametrize(
    ("assignment", "files", "ids"),
    [pytest.param(ONE_FILE, *case, id=name) for name, case in ONE_FILE_FOLDERS.items()]
    + [pytest.param(TWO_FILES, *case, id=name) for name, case in TWO_FILE_FOLDERS.items()],
)
def test_who_is_in_a_folder(tmp_path, assignment, files, ids):
    expected = ids.split() if ids else sorted(name.rpartition(".")[0] for name in files)
    assert list(opened(write(tmp_path / "given", files), assignment=assignment)) == expected


@pytest.mark.parametrize(
    "ids", ["a", "solution", "reports", "a b", "copy test", "solution starter", "p1 p2", "ann v1"]
)
@pytest.mark.parametrize(
    "entry",
    [
        lambda id: {f"{id}.zip": zipped(BOTH)},
        lambda id: {f"{id}.py": AREA},
        lambda id: under(id, BOTH),
        lambda id: under(id, {"x.py": AREA, "y.py": VOLUME, "z.py": VOLUME}),
    ],
    ids=["zips", "files", "folders", "renamed"],
)
def test_each_entry_is_a_student_whatever_its_name(tmp_path, entry, ids):
    files = {name: data for id in ids.split() for name, data in entry(id).items()}
    assert list(opened(write(tmp_path / "all", files), assignment=TWO_FILES)) == ids.split()


def test_a_download_is_found_among_many_hand_ins(tmp_path):
    download = zipped({"ann_1042_501_hw1.py": AREA, "bob_1043_502_hw1.py": AREA})
    files = {f"s{n}.zip": ZIP for n in range(30)} | {"submissions.zip": download}
    assert set(opened(write(tmp_path, files))) == {"ann", "bob", *(f"s{n}" for n in range(30))}


def test_a_namesake_in_a_later_run_neither_takes_nor_changes_an_id(tmp_path):
    first, second = {"ann_1042_501_hw1.py": signed(1)}, {"ann_1043_502_hw1.py": signed(2)}
    earlier = {id: s.receipt.people for id, s in opened(write(tmp_path / "a", first)).items()}
    assert list(opened(write(tmp_path / "b", second), earlier=earlier)) == ["ann-1043"]
    both = opened(write(tmp_path / "c", first | second), earlier=earlier)
    assert {id: s.files["hw1.py"] for id, s in both.items()} == {
        "ann": signed(1),
        "ann-1043": signed(2),
    }
    assert list(opened(write(tmp_path / "d", {"ann.py": AREA}), earlier=earlier)) == ["ann"]


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (PAIR, "ann bob"),
        ({"all/ann/hw1.py": AREA, "all/bob/hw1.py": AREA}, "ann bob"),
        ({"ann.py": AREA, "bob.py": AREA}, "ann bob"),
        ({"all.zip": zipped(PAIR)}, "ann bob"),
        ({"whatever/hw1.py": AREA, "essay.pdf": b""}, "given"),
        ({**WORK, "second_try.py": AREA}, "given"),
        ({"v1/hw1.py": AREA, "v2/hw1.py": AREA}, "given"),
        ({"inner.zip": ZIP}, "given"),
    ],
)
def test_who_is_in_an_archive(tmp_path, pack, files, ids):
    found = opened(write(tmp_path, {"given.zip": pack(files)}) / "given.zip")
    assert list(found) == ids.split()
    assert all(AREA in submission.files.values() for submission in found.values())


def test_each_student_gets_their_own_files_and_form(tmp_path):
    files = {
        "ann.zip": zipped({"hw1.py": signed("ann")}),
        "bob.zip": tarred({"hw1.py": signed("bob")}),
        "cy.py": signed("cy"),
        "di/hw1.py": signed("di"),
    }
    found = opened(write(tmp_path, files))
    assert {id: (s.receipt.form, s.files) for id, s in found.items()} == {
        "ann": ("zip", {"hw1.py": signed("ann")}),
        "bob": ("tar", {"hw1.py": signed("bob")}),
        "cy": ("file", {"cy.py": signed("cy")}),
        "di": ("folder", {"hw1.py": signed("di")}),
    }


def test_an_escaping_path_in_a_class_zip_refuses_only_its_student(tmp_path):
    files = {"ann/hw1.py": AREA, "bob/hw1.py": AREA, "bob/../ann/hw1.py": b"spoilt"}
    found = opened(write(tmp_path, {"all.zip": zipped(files)}))
    assert found["ann"].files == WORK
    assert "points outside" in found["bob"].receipt.refusal


def test_students_with_one_name_are_all_kept_whatever_the_order(tmp_path):
    decomposed = unicodedata.normalize("NFD", "zoé")
    labels = ["Ann.py", "ann.py", "ann.txt", "ann/hw1.py", "zoé.py", f"{decomposed}.py"]
    am = write(tmp_path / "am", {"all.zip": zipped({name: signed(name) for name in labels})})
    pm = write(tmp_path / "pm", {"ann.py": signed("pm"), "bob.py": signed("bob")})
    found = opened(am, pm)
    assert sorted(data for s in found.values() for data in s.files.values()) == sorted(
        map(signed, [*labels, "pm", "bob"])
    )
    assert len({id.lower() for id in found}) == 8
    assert {"ann.txt", "ann-folder", "ann-pm", "bob"} < set(found)
    assert opened(pm, am, pm) == found


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("Zoë O'Hara", "Zoë O'Hara"),
        ("a:b*c?", "a_b_c_"),
        ("..", "unnamed"),
        ("con", "con_"),
        ("NUL.x", "NUL_.x"),
        ("=1+1", "1+1"),
        ("\x1b[31m\u202e", "_[31m_"),
        ("dot. ", "dot"),
    ],
)
def test_ids_are_safe_folder_names(name, id):
    assert safe_id(name) == id


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.lists(st.text("aAé\u0301e-1./", max_size=3) | st.text(), min_size=1)))
def test_ids_never_collide(choices):
    ids = unique_ids(choices)
    assert len({unicodedata.normalize("NFD", id.casefold()) for id in ids}) == len(choices)
    assert all(0 < len(id.encode()) <= 100 and "/" not in id and id[0] != "." for id in ids)


@pytest.mark.parametrize("files", [{}, {".DS_Store": b"", "README.md": b""}])
def test_an_empty_folder_is_the_users_mistake(tmp_path, files):
    with pytest.raises(UserError, match="no hand-ins"):
        opened(write(tmp_path, files))


def test_a_missing_path_is_the_users_mistake(tmp_path):
    with pytest.raises(UserError, match=r"Cannot read .*nowhere"):
        opened(tmp_path / "nowhere")


def test_a_hand_in_is_small_and_opens_without_the_downloads_directory(tmp_path, monkeypatch):
    files = {f"s{n}_{1000 + n}_{5000 + n}_hw1.py": signed(n) for n in range(300)}
    path = write(tmp_path, {"all.zip": zipped(files)})
    sent = pickle.dumps(discover([path], ONE_FILE, lambda id: None)[0])
    monkeypatch.delattr(zipfile, "ZipFile")
    assert len(sent) < 1500
    assert pickle.loads(sent).open().files == {"hw1.py": signed(0)}


@pytest.mark.parametrize("gone", ["ann.zip", "bob.py"])
def test_a_hand_in_that_vanishes_is_refused(tmp_path, gone):
    hand_ins = discover([write(tmp_path, {"ann.zip": ZIP, "bob.py": AREA})], ONE_FILE, {}.get)
    (tmp_path / gone).unlink()
    (refusal,) = filter(None, (hand_in.open().receipt.refusal for hand_in in hand_ins))
    assert refusal.startswith(f"{gone} cannot be read")
