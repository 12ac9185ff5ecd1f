"""Hand-ins that are refused, each with its cause, and in bounded memory."""

import gzip
import os
import stat
import struct
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake import limits
from grader.intake.single import read_hand_in
from tests.intake.making import AREA, ONE_FILE, WORK, opened, signed, tarred, upload, write, zipped

# Offsets in a record of a zip's directory.
FLAGS, METHOD, PACKED_SIZE, SIZE, NAME_LENGTH, COMMENT_LENGTH = 8, 10, 20, 24, 28, 32
MEGABYTE_OF_GZIP = gzip.compress(bytes(limits.MB))


def patched(data, offset, value):
    field = struct.pack("<I" if offset in (PACKED_SIZE, SIZE) else "<H", value)
    start = data.index(b"PK\x01\x02") + offset
    return data[:start] + field + data[start + len(field) :]


def zip_link():
    info = zipfile.ZipInfo("link.py")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped([("hw1.py", AREA), (info, b"elsewhere")])


def tar_header(kind, size=0):
    info = tarfile.TarInfo("odd")
    info.type, info.size = kind, size
    return info


def gzip_bomb(header):
    return gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + MEGABYTE_OF_GZIP * 100


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else WORK)


def many_entries():
    """The end record still declares one entry."""
    data = zipped(WORK)
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    directory = data[start:end] * (limits.ENTRIES + 1)
    size = struct.pack("<I", len(directory))
    return data[:start] + directory + data[end : end + 12] + size + data[end + 16 :]


REFUSED = {
    "parent path": (lambda: zipped({**WORK, "../x.py": b""}), "points outside"),
    "parent path with backslashes": (lambda: zipped({"a\\..\\..\\x": b""}), "points outside"),
    "parent path in litter": (lambda: zipped({**WORK, ".git/../../x": b""}), "points outside"),
    "absolute path": (lambda: tarred({**WORK, "/x.py": b""}), "points outside"),
    "drive": (lambda: zipped({"C:\\x.py": AREA}), "points outside"),
    "zip link": (zip_link, "link.py is a link"),
    "tar link": (lambda: tarred(WORK, extra=[tar_header(tarfile.SYMTYPE)]), "is a link"),
    "hard link": (lambda: tarred(WORK, extra=[tar_header(tarfile.LNKTYPE)]), "is a link"),
    "device": (lambda: tarred(WORK, extra=[tar_header(tarfile.CHRTYPE)]), "a device"),
    "password": (lambda: patched(zipped(WORK), FLAGS, 1), "password"),
    "Deflate64": (lambda: patched(zipped(WORK), METHOD, 9), "Deflate64"),
    "RAR": (lambda: b"Rar!\x1a\x07\x01\x00", "is a RAR archive"),
    "7z": (lambda: b"7z\xbc\xaf\x27\x1c", "is a 7z archive"),
    "RAR in a zip": (lambda: zipped({"a.rar": b"Rar!\x1a\x07\x00", "x.txt": b""}), "RAR"),
    "cut zip": (lambda: zipped(WORK)[:-30], "damaged"),
    "long name": (lambda: patched(zipped({**WORK, "b.py": AREA}), NAME_LENGTH, 99), "damaged"),
    "long comment": (lambda: patched(zipped({**WORK, "b": AREA}), COMMENT_LENGTH, 99), "damaged"),
    "cut tar": (lambda: tarred({**WORK, "b.py": AREA}, "w")[:1100], "damaged"),
    "cut gzip": (lambda: tarred(WORK)[:-6], "damaged"),
    "not a zip": (lambda: b"this is not a zip", "damaged"),
    "no bytes": (lambda: b"", "damaged"),
    "no files": (lambda: zipped({}), "holds no files"),
    "only litter": (lambda: zipped({".DS_Store": b""}), "holds no files"),
    "nesting": (lambda: nested(limits.NESTING + 1), "archives within archives"),
    "deep folders": (lambda: zipped({"a/" * 5000 + "hw1.py": AREA}), "folders more than 40 deep"),
    "entries": (many_entries, "more than 50,000 files"),
    "source": (lambda: zipped({"hw1.py": bytes(limits.SOURCE_BYTES + 1)}), "limit of 2 MB"),
    "declared size": (lambda: patched(zipped({"x": b""}), SIZE, 2**31), "limit of 500 MB"),
    "overlap": (lambda: patched(zipped(WORK), PACKED_SIZE, 2**30), "damaged"),
    "understated size": (
        lambda: patched(zipped({"hw1.py": bytes(20 * limits.MB)}), SIZE, 9),
        "damaged",
    ),
    "understated bzip2": (
        lambda: patched(zipped({"hw1.py": bytes(20 * limits.MB)}, zipfile.ZIP_BZIP2), SIZE, 9),
        "damaged",
    ),
    "gzip bomb": (lambda: gzip_bomb(tar_header(tarfile.REGTYPE, 2**40)), "limit of 500 MB"),
    "endless name": (lambda: gzip_bomb(tar_header(tarfile.GNUTYPE_LONGNAME, 10**8)), "damaged"),
}


@pytest.mark.parametrize(("make", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_cause_in_bounded_memory(make, cause):
    data = make()
    tracemalloc.start()
    try:
        submission = upload(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cause in submission.receipt.refusal
    assert submission.files == {}
    assert peak < 10 * limits.MB


def test_the_class_goes_on(tmp_path):
    for name, (make, _) in REFUSED.items():
        write(tmp_path, {f"{name}.zip": make()})
    found = opened(write(tmp_path, {"zoe.zip": nested(limits.NESTING)}))
    assert found.pop("zoe").files == WORK
    assert set(found) == set(REFUSED)
    assert all(REFUSED[id][1] in submission.receipt.refusal for id, submission in found.items())


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("limit", ["ARCHIVE_BYTES", "UNPACKED_BYTES", "KEPT_BYTES"])
def test_size_limits_hold_across_files(monkeypatch, pack, limit):
    data = pack({f"{n}.py": signed(n) for n in range(5)})
    monkeypatch.setattr(limits, limit, 100)
    assert "larger than the limit" in upload(data).receipt.refusal


def test_entries_are_counted_across_nested_archives():
    inner = zipped({f"{n}/": b"" for n in range(1000)})
    assert (
        "more than 50,000" in upload(zipped({f"{n}.zip": inner for n in range(51)})).receipt.refusal
    )


@pytest.mark.parametrize("link", ["ann/hw1.py", "ann/more", "ann"])
def test_links_in_folders_are_never_followed(tmp_path, link):
    secret = write(tmp_path / "secret", WORK)
    folder = write(tmp_path / "class", {"bob/hw1.py": AREA})
    (folder / link).parent.mkdir(exist_ok=True)
    (folder / link).symlink_to(secret / "hw1.py" if link.endswith(".py") else secret)
    found = opened(folder)
    assert "is a link" in found["ann"].receipt.refusal
    assert (found["ann"].files, found["bob"].files) == ({}, WORK)


def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "hw1.py")
    assert "a pipe" in read_hand_in(tmp_path, ONE_FILE).receipt.refusal


FILES = {"hw1.py": AREA * 20, "b.py": signed("b")}
ARCHIVES = [
    *(zipped(FILES, method) for method in (0, 8, 12, 14)),
    *(tarred(FILES, mode) for mode in ("w:bz2", "w:xz")),
    gzip.compress(tarred(FILES, "w"), mtime=0),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.integers(0, len(ARCHIVES) - 1), st.randoms(use_true_random=True))
def test_damage_is_refused_or_changes_no_file(which, random):
    data = bytearray(ARCHIVES[which])
    for _ in range(random.randint(1, 3)):
        start = random.randrange(10, len(data))
        data[start : start + random.choice([1, 1, 1, 4])] = random.randbytes(random.choice([1, 4]))
    submission = upload(bytes(data))
    assert submission.receipt.refusal or set(submission.files.values()) == set(FILES.values())
