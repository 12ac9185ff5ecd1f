import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.source.text import decode

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
TEXT = "# Zoë \u2019Ï\u2019\ndef f():\n    return 1\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_encodings_and_line_ends(encoding, ending):
    assert decode(TEXT.replace("\n", ending).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        (b"#!python\r# coding: koi8-r\r'\xc1'", "#!python\n# coding: koi8-r\n'\u0430'"),
        (b"x\n# coding: koi8-r\n'\xc1'", "x\n# coding: koi8-r\n'Á'"),
        (b"# coding: utf-8\n'\xe9'", "# coding: utf-8\n'é'"),
        (b"# coding: ascii\n'\xc3\xa9'", "# coding: ascii\n'é'"),
        (b"'\xc3\xa9'\n# \x93 \x81", "'é'\n# \u201c \ufffd"),
        (b"x = 1\n" + b"\0" * 500, "x = 1\n"),
        (b"x = 1\r\n\x1a", "x = 1\n"),
        (b"a\n\x0c\n  \x0cb\x0c= 1", "a\n\nb = 1"),
        (b"a\n\xef\xbb\xbfb", "a\nb"),
        ("a\u2028b\x85c\x1cd".encode(), "a\u2028b\x85c\x1cd"),
        ("x = 1\n".encode("utf-16") + b"\n", "x = 1\n"),
    ],
)
def test_odd_files(data, text):
    assert decode(data) == text


@pytest.mark.parametrize("name", ["nonsense", "utf-16", "rot13", "hex", "unicode_escape", "utf-7"])
def test_a_coding_line_cannot_change_plain_code(name):
    text = f"# coding: {name}\nx = 'a\\n' +b\n"
    assert decode(text.encode()) == text


@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"# coding: sjis\n"]), st.binary())
def test_any_bytes_give_text_that_can_be_saved(start, data):
    saved = decode(start + data).encode("utf-8")
    assert not set(saved) & set(b"\0\r\f\x1a")


@seeded
@given(
    st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8), st.sampled_from(UNICODE)
)
def test_unicode_comes_back(comment, encoding):
    text = f"def f():\n    return 1  # {comment}\n"
    assert decode(text.encode(encoding)) == text
