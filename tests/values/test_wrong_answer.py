from collections import deque
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from grader.feedback.wrong_answer import sides, wrong_text, wrong_value
from grader.runner.messages import Effect
from grader.values.codec import decode, encode


def message(expected, actual, output=""):
    expected, actual = decode(encode(expected)), decode(encode(actual))
    return wrong_value("`f`", expected, Effect(actual, output), {type(expected)}).message


@pytest.mark.parametrize(
    ("expected", "actual", "words"),
    [
        (np.eye(50), np.tri(50), "`result[1, 0]` is `1.0`, but should be `0.0`"),
        (np.eye(2), np.eye(3), "has the shape (3, 3), but should have (2, 2)"),
        (
            pd.DataFrame({"n": [1, 2]}, ["a", "b"]),
            pd.DataFrame({"n": [1, 3]}, ["a", "b"]),
            "`result.loc['b', 'n']` is `3`, but should be `2`",
        ),
        (
            SimpleNamespace(x=1),
            SimpleNamespace(x="1"),
            "`result.x` is `'1'`, a string, where an int",
        ),
        (SimpleNamespace(x=1), SimpleNamespace(y=1), "has no attribute `x`"),
        (deque(range(900)), deque(range(800)), "has 800 items, but should have 900"),
        (set(range(900)), set(range(1, 901)), "has the item `900` in place of `0`"),
        (np.arange(2), [0, 1], "returned a list, where a numpy array is expected"),
        (["it's"], ["it\u2019s"], "U+2019 (right single quotation mark) where U+0027"),
    ],
)
def test_the_message_names_the_part_that_differs(expected, actual, words):
    assert words in message(expected, actual)


def test_only_the_differing_part_of_a_long_value_is_shown():
    long = list(range(50_000))
    assert sides(long, [*long[:-1], 0]) == ("result[49999]: 49999", "result[49999]: 0")
    assert sides(long, long[:-1])[1] == "result[49994:]: [49994, 49995, 49996, 49997, 49998]"
    assert sides([1, 2], [1, 3]) == ("[1, 2]", "[1, 3]")


@pytest.mark.parametrize("output", ["1\n", "working\n1\n", "Total: 1\n", "The sum is 1\n"])
def test_a_printed_answer_is_noticed(output):
    assert "printed its answer" in message(1, None, output)


@pytest.mark.parametrize("output", ["debug: got 10\n", "debug: 1\n", "21\n", "i = 1\n", "-1\n"])
def test_a_debugging_line_is_not_the_answer(output):
    assert "returned nothing" in message(1, None, output)


@pytest.mark.parametrize(
    ("actual", "words"),
    [("a\u00a0b", "no-break space"), ("\u0430 b", "cyrillic"), ("a\u200b b", "invisible")],
)
def test_look_alike_characters_are_spelt_out(actual, words):
    assert words in wrong_text("`f`", "printed", "a b", actual).message
