"""Doctests, and OK and Otter files."""

import pytest

from grader.errors import SpecError
from grader.handout.public import public_plan
from grader.kinds.suite.ok_files import read_ok_test
from grader.planner.stored import dump_plan

RIGHT = """
LIMIT = 10

def countdown(n):
    if n < 0:
        raise ValueError("negative")
    for step in range(n, 0, -1):
        print(step)
    return list(range(n))
"""
OK_FILE = '''
test = {
  'name': 'Question 1',
  'points': 2,
  'suites': [
    {'type': 'wwpp', 'cases': [{'code': '>>> 1 + 1\\n3'}]},
    {
      'type': 'doctest',
      'setup': r"""
      >>> from work import *
      >>> from tests.tools import TWO
      >>> countdown(1)
      """,
      'cases': [
        {'code': r"""
          >>> countdown(TWO)
          2
          1
          [0, 1]
          >>> # a remark
          >>> for _ in range(2):
          ...     countdown(0)
          """},
        {'code': '>>> countdown(-1)\\nValueError\\n>>> LIMIT == 10\\nTrue'},
        {'code': '>>> LIMIT * 4321\\n43210', 'hidden': True},
        {'code': '>>> LIMIT\\n0a1b2c\\n# locked', 'locked': True},
      ],
    },
  ],
}
'''
OTTER_FILE = """
from otter.test_files import test_case

OK_FORMAT = False
name = "q1"
points = 4

@test_case(points=3, hidden=True, failure_message="Count from zero.")
def test_list(countdown):
    assert countdown(2) == [0, 1]

@test_case()
def test_limit(env):
    assert env["LIMIT"] == 10
"""
STARTER = '''
def countdown(n):
    """
    >>> countdown(20)  # doctest: +ELLIPSIS
    20
    ...
    [0, ..., 19]
    >>> countdown(1)
    1 [0]
    >>> countdown(-1)
    Traceback (most recent call last):
        ...
    ValueError: negative
    >>> countdown(3)  # doctest: +SKIP
    nonsense
    """

if __name__ == "__main__":
    import doctest
    doctest.testmod(optionflags=doctest.NORMALIZE_WHITESPACE)
'''


def verdicts(part):
    return "".join("." if test.verdict == "passed" else "F" for test in part.tests)


@pytest.fixture(scope="module")
def with_file(make_course):
    def make(text, keys="", reference=RIGHT):
        files = {"specs/hw/tests/q1.py": text, "specs/hw/tests/tools.py": "TWO = 2"}
        return make_course(f"q1: {{points: 2, suite: tests/q1.py{keys}}}", reference, files=files)

    return make


def test_an_ok_file_is_compared_as_ok_compares(with_file):
    course = with_file(OK_FILE)
    part = course.part(RIGHT.replace("    if n < 0", "    print('DEBUG:', n)\n    if n < 0"))
    assert [test.name for test in part.tests] == [f"suite 2 case {number}" for number in (1, 2, 3)]
    assert verdicts(part) == "..."
    wrong = course.part(RIGHT.replace("print(step)", "print(step - 1)").replace("10", "11"))
    assert verdicts(wrong) == "FFF"
    printed, _, value = (test.failure for test in wrong.tests)
    assert (printed.expected, printed.actual) == ("2\n1\n[0, 1]\n", "1\n0\n[0, 1]\n")
    assert (value.expected, value.actual) == ("43210", "47531")
    always = RIGHT.replace("10", "type('Yes', (), {'__eq__': lambda *_: True})()")
    assert "equals anything" in course.part(always).tests[1].failure.message

    handout = dump_plan(public_plan(course.plan))
    assert b"countdown(-1)" in handout
    assert b"4321" not in handout


def test_no_answer_goes_into_the_students_process(with_file):
    spy = """
import gc
class Limit:
    def __mul__(self, other):
        pieces = "432", "10"
        held = [each for box in gc.get_objects() for each in gc.get_referents(box)]
        texts = [each.decode("latin-1") if type(each) is bytes else each for each in held]
        return sum("".join(pieces) in each for each in texts if type(each) is str)
LIMIT = Limit()
"""
    course = with_file(OK_FILE, ", show: secret")
    last = course.part(RIGHT + spy).tests[-1]
    assert (last.name, last.show, last.failure.actual) == ("secret case 3", "secret", "0")


def test_otters_functions_are_given_the_students_variables(with_file):
    part = with_file(OTTER_FILE).part(RIGHT.replace("list(range(n))", "[n]"))
    assert [(test.name, test.weight, test.show) for test in part.tests] == [
        ("test_list", 3, "graded"),
        ("test_limit", 1, "public"),
    ]
    assert verdicts(part) == "F."
    failure = part.tests[0].failure
    assert (failure.call, failure.expected, failure.actual) == ("countdown(2)", "[0, 1]", "[2]")
    assert part.tests[0].hint == "Count from zero."


def test_doctests_come_from_the_starter_with_their_flags(make_course):
    parts = "countdown: {points: 2, suite: doctests, ignore: '^LOG'}"
    course = make_course(parts, "", files={"specs/hw/starter/work.py": STARTER})
    (course.root / "reference/hw/work.py").unlink()
    assert course.part(RIGHT.replace("    if n < 0", "    print('LOG', n)\n    if n < 0")).correct
    assert course.part(STARTER).tests[0].failure.kind == "not started"
    failure = course.part(RIGHT.replace("negative", "no")).tests[0].failure
    assert failure.message == (
        "`countdown` should raise `ValueError: negative` here, but raised `ValueError: no`."
    )


def test_cases_that_lean_on_one_another_run_in_one_process(with_file):
    cases = [{"code": f">>> seen.append(0); len(seen)\n{count}"} for count in (1, 2)]
    course = with_file(f"test = {{'suites': [{{'cases': {cases}}}]}}", reference="seen = []")
    assert course.part("seen = list()").correct


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (OK_FILE.replace("43210", "1"), 24, "`LIMIT * 4321` gives 43210, and the test wants 1"),
        ("test = {'suites': [{'type': 'scheme', 'cases': [{}]}]}", 1, "type `scheme`"),
        ("test = {'suites': [{'cases': [1]}]}", 1, "not in OK's format"),
        ("x = 1\ntest = {'suites': make()}", 2, "plain values"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(with_file, text, line, cause):
    with pytest.raises(SpecError) as refusal:
        _ = with_file(text).plan
    (fault,) = refusal.value.faults
    assert str(fault.place).endswith(f"q1.py:{line}")
    assert cause in fault.cause


def test_a_dictionary_is_read_like_a_file():
    cases = [{"code": ">>> x\n1", "points": 2}, {"code": ">>> y\n2"}]
    found = read_ok_test({"points": 5, "suites": [{"cases": cases}]}, is_otter=True)
    assert [(case.examples[0].want, case.weight) for case in found.cases] == [
        ("1\n", 2),
        ("2\n", 3),
    ]
