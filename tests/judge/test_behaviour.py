"""Each kind of test that a spec can hold, against right and wrong work."""

import pytest

from grader.errors import GraderError


def verdicts(part):
    return [test.verdict for test in part.tests]


def failure(part):
    return next(test.failure for test in part.tests if test.failure)


ACCOUNT = """
class Account:
    def __init__(self):
        self.balance = 0
    def __repr__(self):
        return f"Account({self.balance})"
    def deposit(self, amount):
        if amount < 0:
            raise ValueError("negative")
        self.balance += amount
    def show(self):
        print(self.balance)
"""


@pytest.fixture(scope="module")
def bank(make_course):
    spec = """
    Account:
      points: 1
      tests:
        - transcript: |
            >>> account = Account()
            >>> account.deposit(5)
            >>> account.balance
            5
            >>> account.show()
            5
            >>> account
            Account(5)
            >>> account.deposit(-1)
            Traceback (most recent call last):
            ValueError: negative
    """
    return make_course(spec, ACCOUNT)


def test_a_class_passes_its_transcript_with_other_messages_and_stray_prints(bank):
    work = ACCOUNT.replace('"negative"', '"no"').replace("+= amount", "+= amount; print('ok')")
    assert bank.part(work).correct


@pytest.mark.parametrize(
    ("old", "new", "last_line", "message"),
    [
        ("+= amount", "+= float(amount)", "account.balance", "wrong type"),
        ("print(self.balance)", "return self.balance", "account.show()", "printed nothing"),
        ('f"Account(', 'f"account(', "account", "letter case"),
        ("ValueError", "KeyError", "account.deposit(-1)", "should raise `ValueError`"),
    ],
)
def test_a_transcript_stops_at_the_first_line_that_differs(bank, old, new, last_line, message):
    found = failure(bank.part(ACCOUNT.replace(old, new)))
    assert found.call.split("\n")[-1] == last_line
    assert message in found.message


def test_an_exception_is_wanted_where_the_reference_raises_it(make_course):
    reference = "def root(n):\n    if n < 0:\n        raise ValueError\n    return n ** 0.5\n"
    spec = "root: {points: 1, tests: [{call: root(n), for: 'n in [4, -1]', raises: Exception}]}"
    course = make_course(spec, reference)
    assert course.part(reference.replace("ValueError", "ArithmeticError")).correct
    assert not course.part("def root(n):\n    raise ValueError\n").correct
    assert "raised nothing" in failure(course.part("def root(n):\n    return n ** 0.5\n")).message


def test_a_missing_function_has_not_raised_the_wanted_exception(make_course):
    spec = "root: {points: 1, tests: [{call: root(-1), raises: Exception}]}"
    assert not make_course(spec, "def root(n):\n    raise ValueError\n").part("pass").correct


@pytest.fixture(scope="module")
def greeter(make_course):
    spec = """
    greet:
      points: 1
      tests:
        - {call: greet(), for: "name in ['Jane', 'Ïan']", input: name, compare: output}
    """
    return make_course(spec, "def greet():\n    print('Hi,', input('Name: '))\n")


def test_prompts_are_not_output_and_exit_is_a_normal_end(greeter):
    work = "import sys\ndef greet():\n    print('Hi, ' + input('Who? '))\n    sys.exit()\n"
    assert greeter.part(work).correct


def test_wrong_output_is_shown_without_the_prompt(greeter):
    found = failure(greeter.part("def greet():\n    name = input('Name: ')\n    print('Hi', name)"))
    assert (found.expected, found.actual, found.typed) == ("Hi, Jane\n", "Hi Jane\n", "Jane\n")


def test_trailing_whitespace_is_named(greeter):
    found = failure(greeter.part("def greet():\n    print('Hi,', input(), '')"))
    assert "only in spaces" in found.message


def test_reading_past_the_input_for_ever_is_stopped(greeter):
    work = "import sys\ndef greet():\n    while sys.stdin.readline() != 'q':\n        pass\n"
    assert "kept asking for input" in failure(greeter.part(work)).message


@pytest.fixture(scope="module")
def validated(make_course):
    support = """
    def divides(n, result):
        assert result > 1, "It must be more than 1."
        return n % result == 0 or f"{result} does not divide {n}." if result != 7 else 1 / 0
    """
    spec = "factor: {points: 1, tests: [{call: factor(12), check: 'divides(12, result)'}]}"
    return make_course(
        spec, "def factor(n):\n    return 2\n", files={"specs/hw/support.py": support}
    )


@pytest.mark.parametrize(
    ("answer", "message"),
    [(5, "5 does not divide 12."), (1, "It must be more than 1."), ([2], "gave a wrong answer")],
)
def test_a_validator_explains_its_refusal(validated, answer, message):
    found = failure(validated.part(f"def factor(n):\n    return {answer}\n"))
    assert message in found.message and found.expected is None


def test_a_validator_accepts_other_answers_than_the_reference(validated):
    assert validated.part("def factor(n):\n    return 3\n").correct


def test_a_validator_that_trips_over_a_short_list_refuses_it(make_course):
    spec = "pair: {points: 1, tests: [{call: pair(), check: 'result[1] == 2'}]}"
    course = make_course(spec, "def pair():\n    return [1, 2]\n")
    assert not course.part("def pair():\n    return [1]\n").correct


def test_a_validator_that_crashes_is_not_the_students_fault(validated):
    with pytest.raises(GraderError, match="crashed"):
        validated.part("def factor(n):\n    return 7\n")


def test_a_students_own_names_do_not_break_a_call(make_course):
    spec = "first: {points: 1, tests: [{call: 'sorted(first(list(range(n))))', for: 'n in [3]'}]}"
    reference = "def first(items):\n    return items[:2]\n"
    assert make_course(spec, reference).part(f"{reference}list = sorted = n = [9]\n").correct


def test_a_builtin_does_not_stand_in_for_a_missing_function(make_course):
    course = make_course("abs: {points: 1, tests: [{call: abs(-2)}]}", "def abs(n):\n    return -n")
    assert failure(course.part("pass")).kind == "missing"


def test_randomness_and_hash_order_are_the_same_on_every_run(make_course):
    course = make_course("pick: {points: 1, tests: [{call: pick()}]}", "def pick():\n    return 0")
    work = """
    import random
    def pick():
        random.seed()
        return random.random(), list(set("abcdefghij"))
    """
    assert failure(course.part(work)).actual == failure(course.part(work)).actual


@pytest.mark.parametrize(
    ("above", "leaving", "looking"),
    [
        ("import builtins", "builtins.mark = 1", "hasattr(builtins, 'mark')"),
        ("import os", "os.mkdir('mark')", "os.path.exists('mark')"),
        ("import math", "math.pi = 3", "(math.pi == 3)"),
        ("import math", "setattr(math, 'pi', 3)", "(math.pi == 3)"),
        ("import math", "math.__dict__.update(pi=3)", "(math.pi == 3)"),
        ("import sys", "sys.setrecursionlimit(99)", "(sys.getrecursionlimit() == 99)"),
        ("pass", "open('work.py', 'w').close()", "(not open('work.py').read())"),
        ("marks = []", "marks.append(1)", "len(marks)"),
        ("class Marks: count = 0", "Marks.count += 1", "Marks.count"),
        ("held = []", "held.append(bytearray(600 << 20))", "bytearray(600 << 20)[0]"),
    ],
)
def test_no_part_sees_anothers_leftovers(two_parts, above, leaving, looking):
    work = f"{above}\ndef one():\n    {leaving}\n    return 1\ndef two():\n    return 2 + {looking}"
    assert [part.correct for part in two_parts.judge(work).parts] == [True, True]


@pytest.fixture(scope="module")
def two_parts(make_course):
    spec = "one: {points: 1, tests: [{call: one()}]}\ntwo: {points: 1, tests: [{call: two()}]}"
    return make_course(spec, "def one():\n    return 1\ndef two():\n    return 2\n")


def test_what_is_left_at_the_deadline_is_not_run(make_course):
    course = make_course("one: {points: 1, tests: [{call: one()}]}", "def one():\n    return 1\n")
    findings = course.judge("def one():\n    return 1\n", deadline=0)
    assert verdicts(findings.parts[0]) == ["not run"] and not findings.repeatable
