from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports.difference import Symbols, difference, excerpts

SYMBOLS = Symbols(space="·", tab="→", newline="↵")


def marked(expected, actual):
    return tuple(
        "".join(f"<{span.text}>" if span.kind == "changed" else span.text for span in spans)
        for spans in difference(expected, actual, SYMBOLS)
    )


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("True", "False", ("<True>", "<False>")),
        ("[2, 1]", "[1, 2]", ("[<2>, <1>]", "[<1>, <2>]")),
        ("[2, 1]", "(2, 1)", ("<[>2, 1<]>", "<(>2, 1<)>")),
        ("[1, 2, 3]", "[1, 3]", ("[1, <2, >3]", "[1, <>3]")),
        ("ab\n", "ab \n", ("ab<>\n", "ab<·>\n")),
        ("ab\n", "ab\n\n", ("ab\n<>", "ab\n<↵\n>")),
        ("Hi, Jane\n", "Hi Jane\n", ("Hi<,> Jane\n", "Hi<> Jane\n")),
        (r"'x\ny  '", r"'x\ny'", (r"'x\ny<··>'", r"'x\ny<>'")),
        ("a b", "a\tb", ("a<·>b", "a<→>b")),
        ("a b", "a\xa0b", ("a<·>b", r"a<\xa0>b")),
        ("ab\n", "ab\r\n", ("ab<>\n", "ab<\\r>\n")),
        ("a", "b ", ("<a>", "<b·>")),
        (None, "[1]", ("", "[1]")),
    ],
)
def test_what_is_marked(expected, actual, shown):
    assert marked(expected, actual) == shown


@pytest.mark.parametrize("filler", ["x", "12, ", "line\n"])
def test_a_difference_deep_in_a_long_text_is_kept(filler):
    side = filler * 5000
    expected, actual = marked(f"{side}!{side}", f"{side}?{side}")
    assert "<!>" in expected
    assert "<?>" in actual
    assert expected.count("more characters") == 2
    assert len(expected) < 400


def test_a_text_with_nothing_to_compare_keeps_its_middle():
    output = "turn\n" * 100 + "the fault\n" + "turn\n" * 100
    assert marked(None, output) == ("", output)
    assert marked("x" * 2001, None)[0] == "x" * 2000 + "[... 1 more character ...]"


def test_an_excerpt_keeps_the_first_difference():
    assert excerpts("a" * 999 + "b", "a" * 999 + "c", 8) == ("...aaaab", "...aaaac")
    assert excerpts("short", None, 8) == ("short", None)


texts = st.lists(st.sampled_from(["a", "b", "7", ",", " ", "\n", "a" * 400, ", 1" * 90])).map(
    "".join
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(texts, texts, texts, texts)
def test_texts_that_differ_look_different_and_stay_short(before, left, right, after):
    expected, actual = before + left + after, before + right + after
    spans = difference(expected, actual, SYMBOLS)
    changed = [[span.text for span in side if span.kind == "changed"] for side in spans]
    assert bool(changed[0]) == bool(changed[1]) == (expected != actual)
    if expected != actual:
        first = next(i for i in count() if expected[i : i + 1] != actual[i : i + 1])
        shown = str.maketrans({" ": "·", "\n": "↵"})
        assert any(
            text[first : first + 1].translate(shown) in "".join(side).translate(shown)
            for text, side in zip((expected, actual), changed, strict=True)
        )
        assert changed[0] != changed[1]
    assert all(sum(len(span.text) for span in side) < 2000 for side in spans)
