"""A case's variables arrive alike, in whichever form they are sent."""

import math

import pytest

from grader.values.codec import decode, encode
from grader.worker.variables import is_plain, plain_variables, quickest_form

ROW = [1, 2]


@pytest.mark.parametrize(
    "value",
    [
        [ROW, ROW, (1, (True, None)), {"b": 1, "a": {2: -0.0}}],
        ["é\ud800", '{"set":', 1e-320, math.inf, 10**30],
        [{8, 0, 16, 24}, frozenset("abc"), b"x", 1j, 1 << 3000],
        list(range(5000)),
    ],
)
def test_plain_variables_are_those_that_the_text_gives(value):
    text = encode({"x": value})
    sent = quickest_form(text)
    assert is_plain(sent)
    assert repr(plain_variables(sent)) == repr(decode(text))


def test_rows_of_a_marshalled_case_are_not_shared():
    sent = quickest_form(encode({"rows": [ROW, ROW]}))
    assert type(sent) is bytes
    first, second = plain_variables(sent)["rows"]
    assert first == second
    assert first is not second


def test_a_nan_in_a_list_is_not_taken_for_a_change(make_course):
    spec = """
size:
  points: 1
  unchanged: 50%
  tests: [{call: size(items), for: "items in [[float('nan')], [1.5]]"}]
"""
    right = "def size(items):\n    return len(items)\n"
    course = make_course(spec, right)
    assert course.part(right).violations == ()
    assert course.part("def size(items):\n    items[0] = 0\n    return 1\n").violations
