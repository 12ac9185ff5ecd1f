"""The ways in which a text is matched."""

import pytest

from grader.feedback.wrong_output import wrong_output
from grader.plan.text_matching import Matching

WORDS, NUMBERS = Matching("words"), Matching("numbers")
NEAR = Matching("numbers", tolerance=0.01)


@pytest.mark.parametrize(
    ("matching", "expected", "right", "wrong", "words"),
    [
        (Matching(), "a\nb c\n", "a\nb c\n", "a\nb d\n", "in line 2"),
        (Matching(), "a\n", "a\n", "a\nb\n", "and then more"),
        (WORDS, "Hi, Jo\n", " hi,\nJO", "Hi Jo\n", "`Hi` as word 1, where `Hi,` is expected"),
        (WORDS, "a b", "A  B", "a", "lacks word 2, which should be `b`"),
        (NUMBERS, "x = 5, y = -0.5", "5.0 and -.5.", "5 0.5", "`0.5` as number 2"),
        (NUMBERS, "2024 5", "2024-05", "2024 5 1", "too much: `1`"),
        (NUMBERS, "1250.5", "$1,250.50", "1 250.5", "`1` as number 1"),
        (NUMBERS, "1 200", "1,200", "1200", "`1200` as number 1"),
        (NUMBERS, "0.3", "0.30000000000000004", "0.3001", "`0.3001`"),
        (NUMBERS, "1" * 20, "1" * 20, "1" * 19 + "2", "as number 1"),
        (NEAR, "0.33", "0.34", "0.341", "off by 0.01"),
        (Matching(line_order="any"), "a\nb\na\n", "b\na\na\n", "a\nb\nb\n", "`b`, where `a`"),
        (Matching("words", "any"), "a b\nc\n", "C\n\nA  b", "c\n", "lacks the line `a b`"),
        (Matching("numbers", "any", 0.1), "1 2\n3\n", "3.05\n1 2", "3.2\n1 2", "`3.2`"),
        (Matching(holds=(5,)), "5", "It is 5.0!", "15, -5 or 5.5", "must hold `5`"),
        (Matching(holds=("5",)), "5", "It is 5.", "15, -5, 0.5 or 5.5", "must hold `5`"),
        (Matching("words", holds=("valid",)), "valid", "So: VALID.", "Invalid", "must hold"),
        (Matching(pattern=r"^\d+%$"), "5%", "Well\n7%\n", "7 %.", "anything like `5%`"),
        (Matching(pattern=r"Due: (\d+)"), "Due: 5", "Hm. Due: 5", "Due: 6", "`Due: 6`, where"),
    ],
)
def test_right_text_passes_and_wrong_text_is_explained(matching, expected, right, wrong, words):
    assert matching.difference(expected, right) is None
    found = matching.difference(expected, wrong)
    assert found.start < 0 or wrong[found.start :].startswith(found.found)
    assert words in " ".join(wrong_output("It", "", expected, wrong, matching, found))
