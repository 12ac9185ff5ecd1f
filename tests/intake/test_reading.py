"""What becomes of one hand-in's files."""

import struct
import subprocess
import sys
import unicodedata
import zipfile
import zlib
from dataclasses import replace

import pytest

from grader.intake import limits
from grader.intake.single import read_hand_in
from tests.intake.making import (
    AREA,
    ONE_FILE,
    WORK,
    opened,
    problem,
    signed,
    tarred,
    under,
    upload,
    write,
    zipped,
)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("stored", "files"),
    [
        (under("a/b", WORK), WORK),
        (under(".", WORK), WORK),
        ({"a/hw1.py": AREA, "__MACOSX/a/._hw1.py": b"", ".DS_Store": b"", "a/._x": b""}, WORK),
        ({"a\\": b"", "a\\hw1.py": AREA, "a\\b\\c.txt": b"c"}, {**WORK, "b/c.txt": b"c"}),
        ({unicodedata.normalize("NFD", "café.py"): AREA}, {"café.py": AREA}),
        ({"hw1.py.txt": AREA, "hw1": AREA, ".hidden.py": AREA}, None),
        ({**WORK, "old/hw1.py": signed("old")}, None),
        ({**WORK, "essay.docx": zipped({"word/document.xml": b""})}, None),
        ({"a/inner.zip": zipped(under("b", WORK))}, WORK),
        ({"x.txt": b"", "inner.tgz": tarred(WORK)}, {"x.txt": b"", "inner.tgz/hw1.py": AREA}),
        (
            {"a/hw1.py": signed("new"), "a.zip": zipped(WORK)},
            {"hw1.py": signed("new"), "a.zip/hw1.py": AREA},
        ),
        ({**WORK, ".git/HEAD": b"", "e/pyvenv.cfg": b"", "e/lib/x.py": b""}, WORK),
        ({"a/pyvenv.cfg": b"", "a/bin/activate": b"", "a/src/hw1.py": AREA}, WORK),
        ({"a": b"file", "a/hw1.py": AREA}, {"earlier copy 1/a": b"file", "a/hw1.py": AREA}),
    ],
)
def test_archives_from_real_machines(pack, stored, files):
    if pack is tarred:
        stored = {name: data for name, data in stored.items() if not name.endswith("\\")}
    submission = upload(pack(stored))
    assert (submission.receipt.refusal, submission.files) == ("", files or stored)


@pytest.mark.parametrize(
    "method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
)
def test_zip_methods(method):
    files = {"hw1.py": AREA * 100, "empty.py": b""}
    assert upload(zipped(files, method)).files == files


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_tar_is_known_by_its_bytes(mode):
    submission = upload(tarred({"inner.zip": zipped(WORK)}, mode))
    assert (submission.receipt.form, submission.files) == ("tar", WORK)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_without_the_utf8_flag(encoding):
    raw = "café".encode(encoding)
    stand_in = "Q" * len(raw)
    data = zipped({f"{stand_in}.py": AREA}).replace(stand_in.encode(), raw)
    assert upload(data).files == {"café.py": AREA}


def test_a_name_in_a_local_code_page_with_its_unicode_form():
    raw, name = "дом.py".encode("cp866"), "дом.py".encode()
    info = zipfile.ZipInfo("QQQ.py")
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(raw)) + name
    assert upload(zipped([(info, AREA)]).replace(b"QQQ.py", raw)).files == {"дом.py": AREA}


def test_two_entries_of_one_name_are_both_kept():
    submission = upload(zipped([("hw1.py", signed(1)), ("hw1.py", signed(2))]))
    assert submission.files == {"hw1.py": signed(2), "earlier copy 1/hw1.py": signed(1)}
    assert "hw1.py twice" in submission.receipt.notes[0]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_large_irrelevant_files_are_passed_over(pack):
    large = {"demo.mp4": bytes(limits.MEDIA_BYTES + 1), "log": bytes(limits.DATA_BYTES + 1)}
    submission = upload(pack({**under("a", WORK), **large}))
    assert submission.files == WORK
    assert [note.split()[0] for note in submission.receipt.notes] == list(large)


@pytest.mark.parametrize("broken", [b"Rar!\x1a\x07\x00", zipped(WORK)[:60], b""])
def test_an_unreadable_archive_does_not_spoil_the_work_beside_it(broken):
    submission = upload(zipped({**WORK, "old.zip": broken}))
    assert submission.files == WORK
    assert "old.zip" in submission.receipt.notes[0]


@pytest.mark.parametrize("code", [AREA, b"\xef\xbb\xbf" + AREA, AREA.decode().encode("utf-16")])
def test_code_under_a_lost_name(code):
    submission = upload(code, "handin.zip")
    assert (submission.receipt.form, submission.files) == ("file", {"handin.zip": code})
    assert submission.given_names == {"handin.zip": ""}


def test_a_zip_under_a_lost_name():
    submission = upload(zipped(WORK), "hw1.py")
    assert (submission.receipt.form, submission.files, submission.given_names) == ("zip", WORK, {})


def test_a_working_folder(tmp_path):
    clutter = [".git/x", ".grader/plan", "__pycache__/hw1.pyc", "reports/hw1.py", "e/pyvenv.cfg"]
    files = {"src/hw1.py": signed("new"), "hw1.zip": zipped(WORK), "e/bin/": b""}
    folder = write(tmp_path / "ann", {**files, **dict.fromkeys(clutter, b"")})
    (folder / "e/bin/python").symlink_to(sys.executable)
    (folder / ".#hw1.py").symlink_to("editor-lock")
    submission = read_hand_in(folder, ONE_FILE)
    assert (submission.receipt.id, submission.files) == ("ann", {"hw1.py": signed("new")})


def test_a_folder_with_only_a_zip(tmp_path):
    assert read_hand_in(write(tmp_path, {"hw1.zip": zipped(WORK)}), ONE_FILE).files == WORK


def test_backslashes_left_by_unpacking(tmp_path):
    assert read_hand_in(write(tmp_path, {"a\\hw1.py": AREA}), ONE_FILE).files == WORK


def test_a_folder_that_the_assignment_asks_for_is_not_wrapping(tmp_path):
    assignment = replace(ONE_FILE, problems=(problem("areas", "shapes/hw1.py", "area"),))
    folder = write(tmp_path / "ann", {"hw1/shapes/hw1.py": AREA})
    assert opened(folder, assignment=assignment)["ann"].files == {"shapes/hw1.py": AREA}


def test_reading_a_folder_imports_no_archive_reader_and_no_package(tmp_path, pytestconfig):
    script = (
        "import sys, types; from grader.intake.single import read_hand_in;"
        "read = read_hand_in(sys.argv[1], types.SimpleNamespace(problems=()));"
        "print(*read.files, *{'zipfile', 'tarfile', 'yaml'} & set(sys.modules))"
    )
    command = [sys.executable, "-S", "-c", script, write(tmp_path, WORK)]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath).split() == [b"hw1.py"]
