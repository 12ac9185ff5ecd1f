"""Finding a class takes work in proportion to it, whatever one student hands in."""

import pickle
from collections import Counter

import pytest

from grader.discovery.discover import discover
from grader.intake import archives, zips
from tests.intake.making import AREA, ONE_FILE, WORK, opened, signed, upload, write, zipped


@pytest.mark.parametrize("others", [{}, {"bob.zip": zipped(WORK)}])
def test_a_crowded_zip_is_listed_once_and_only_sampled(tmp_path, monkeypatch, others):
    crowded = zipped({f"f{n}.py": b"" for n in range(4000)})
    write(tmp_path, {"ann.zip": crowded, **others})
    listed, read = Counter(), set()
    unpack, read_member = archives.unpack, zips.ZipMember.read

    def counted_unpack(file, *rest):
        listed[file.name] += 1
        return unpack(file, *rest)

    def counted_read(member, count):
        read.add(member.name)
        return read_member(member, count)

    monkeypatch.setattr(archives, "unpack", counted_unpack)
    monkeypatch.setattr(zips.ZipMember, "read", counted_read)
    assert len(discover([tmp_path], ONE_FILE, {}.get)) == 1 + len(others)
    assert listed["ann.zip"] == 1
    assert 0 < len(read) < 1000


def test_a_class_is_known_from_a_sample_of_it(tmp_path):
    files = {f"s{n}.py": AREA for n in range(1200)}
    assert len(opened(write(tmp_path, {"all.zip": zipped(files)}))) == 1200


def test_folders_that_only_paths_name_are_counted():
    files = {f"{n}/{'a/' * 38}x": b"" for n in range(1400)}
    assert "more than 50,000 files and folders" in upload(zipped(files)).receipt.refusal


def test_a_student_in_an_inner_zip_does_not_carry_the_class_along(tmp_path):
    inner = zipped({f"s{n}/hw1.py": signed(n) for n in range(100)})
    write(tmp_path, {"all.zip": zipped({"inner.zip": inner})})
    sent = pickle.dumps(discover([tmp_path], ONE_FILE, {}.get)[0])
    assert len(sent) < 1500
    assert pickle.loads(sent).open().files == {"hw1.py": signed(0)}
