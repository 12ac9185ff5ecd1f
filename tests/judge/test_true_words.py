"""Feedback names the real cause of a failure."""

import pytest

SPEC = """
total: {points: 1, tests: [{call: total(4)}], limits: {steps: 60000}}
first: {points: 1, tests: [{call: first(total), for: "total in [[1]]"}]}
"""
REFERENCE = "def total(n): return sum(range(n))\ndef first(xs): return xs[0]"


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(SPEC, REFERENCE)


def words(course, work):
    failure = course.judge(work, parts=["total"]).parts[0].tests[0].failure
    return f"{failure.message} {failure.advice}"


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("def first(xs):\n    total = 10\n    return total", ""),
        ("def first(total): return total", ""),
        ("def first(xs): return [total for total in xs]", ""),
        ("def first(xs): return dict(total=1)", ""),
        ("def first(xs): return total(2)", "total"),
        ("def via(): return total(2)\ndef first(xs): return via()", "total"),
    ],
)
def test_only_a_use_of_a_wrong_function_makes_it_the_cause(course, first, cause):
    assert course.part(f"def total(n): return 99\n{first}", "first").caused_by == cause


@pytest.mark.parametrize(
    ("body", "is_python2"),
    [
        ("return sum(xrange(n))", True),
        ("return {}.has_key(n)", True),
        ("return map(int, 'a')[0]", True),
        ("import Queue", True),
        ("from itertools import izip", True),
        ("return sorted([], cmp=max)", True),
        ("print n", True),
        ("return n <> 1", True),
        ("return rnage(n)", False),
        ("return n +", False),
        ("return n.has_key(1)", False),
    ],
)
def test_python_2_is_named_where_it_is_the_cause(course, body, is_python2):
    assert ("Python 2" in words(course, f"def total(n):\n    {body}\n")) is is_python2


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("if __name__ == '__main__':\n    SIX = 6", "line 3 sets it only under `if __name__"),
        ("SIX = int(input())", "line 2 was skipped while loading: it waits for someone to type"),
    ],
)
def test_a_variable_that_was_never_set_is_traced_to_its_line(course, rest, cause):
    assert cause in words(course, f"def total(n): return SIX\n{rest}")


@pytest.mark.parametrize(
    "work",
    [
        "import sys\nsys.setrecursionlimit(10**5)\ndef total(n): return total(n + 1)",
        "def total(n): return 6 if n > 20000 else total(n + 1)",
    ],
)
def test_deep_recursion_is_called_that_and_no_more(course, work):
    said = words(course, work)
    assert "calling itself" in said and "base case" in said and "never" not in said
