"""What the kinds with cases have in common: set-up, bounds, reruns and true words."""

import pytest

from grader.errors import SpecError
from grader.plan.case import Case
from grader.plan.display import call_text
from grader.plan.support import BrokenValidator
from grader.values.codec import encode

LINKS = """
length:
  points: 1
  setup: |
    def chain(items):
        return Link(items[0], chain(items[1:])) if items else None
    link = chain(items)
  call: length(link)
  domain: len(items) < 9
  tests: [{for: items in lists(20)}]
"""
LINK = """
class Link:
    def __init__(self, first, rest): self.first, self.rest = first, rest
"""


def failure(part):
    return next(test.failure for test in part.tests if test.failure)


def test_set_up_builds_the_input_from_the_students_classes(make_course):
    right = f"{LINK}def length(link): return 1 + length(link.rest) if link else 0"
    course = make_course(LINKS, right)
    assert course.plan.assignment.parts[0].functions == ("length",)
    assert course.part(right).correct
    wrong = course.part(f"{LINK}def length(link): return 1 + bool(link.rest) if link else 0")
    assert failure(wrong).call == "link = chain([0, 0, 0])\nlength(link)"
    assert failure(course.part("def length(link): return 0")).message.startswith("`Link` is not")


@pytest.mark.parametrize(
    ("call", "written"),
    [
        ("f(lambda x: x + 1, x)", "f(lambda x: x + 1, 5)"),
        ("f(lambda y=x: x + y)", "f(lambda y=5: 5 + y)"),
        ("[x * x for x in range(x)]", "[x * x for x in range(5)]"),
        ("{y: x for y in 'ab'}", "{y: 5 for y in 'ab'}"),
        ("((x := x + 1), x)", "((x := (5 + 1)), x)"),
    ],
)
def test_a_value_stands_only_where_its_variable_is_meant(call, written):
    assert call_text(call, Case(encode({"x": 5}))) == written


def test_a_comment_in_a_transcript_is_passed_over(make_course):
    spec = 'f: {points: 1, tests: [transcript: ">>> # why\\n>>>\\n>>> f()\\n1"]}'
    course = make_course(spec, "def f(): return 1")
    assert [course.part(f"def f(): return {n}").correct for n in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("name", "said"),
    [("build", "trusted side"), ("lists", "trusted side"), ("biuld", "Check its spelling")],
)
def test_a_name_that_the_call_cannot_see_is_not_taken_for_a_wanted_error(make_course, name, said):
    files = {"specs/hw/support.py": "def build(n): return n"}
    course = make_course(f"f: {{points: 1, tests: [call: f({name}(1))]}}", "f = abs", files=files)
    with pytest.raises(SpecError, match=said) as refused:
        _ = course.plan
    assert "raises" not in str(refused.value)


def test_a_check_that_does_not_end_is_no_verdict(make_course):
    test = "{call: f(), check: sum(range(result)) >= 0, limits: {seconds: 0.2}}"
    course = make_course(f"f: {{points: 1, tests: [{test}]}}", "def f(): return 3")
    with pytest.raises(BrokenValidator, match="did not finish"):
        course.part("def f(): return 3 * 10**9")
    assert course.part("def f(): return 4").correct


@pytest.mark.parametrize("key", ["domain", "highlight"])
def test_a_slow_domain_or_highlight_costs_only_the_example(make_course, monkeypatch, key):
    monkeypatch.setattr("grader.plan.support._GLANCE_SECONDS", 0.1)
    test = f"{{call: f(b), for: 'b in [[[1, 2], [3, 4]]]', {key}: sum(range(3 * 10**9))}}"
    course = make_course(f"f: {{points: 1, tests: [{test}]}}", "def f(b): return 1")
    assert failure(course.part("def f(b): return 2")).kind == "wrong"


def test_shrinking_slow_code_stops_after_so_many_steps(make_course, monkeypatch):
    monkeypatch.setattr("grader.feedback.shrink._MOST_STEPS", 10_000)
    spec = "f: {points: 1, call: f(xs), domain: xs, tests: [for: 'xs in [list(range(50, 99))]']}"
    course = make_course(spec, "def f(xs): return 0")
    assert failure(course.part("def f(xs): return 1")).call == "f([0])"
    slow = "def f(xs): return len([0 for _ in range(10_000)])"
    assert failure(course.part(slow)).call.count(",") > 10


SAVE = """
def save(name):
    with open("names.txt", "a") as file:
        file.write(name{})
    return open("names.txt").read()
"""


@pytest.mark.parametrize("keys", ["", "domain: name, unchanged: note,"])
def test_reruns_leave_no_mark_on_what_is_shown(make_course, keys):
    spec = f"save: {{points: 1, call: save(name), {keys} tests: [for: \"name in ['bob']\"]}}"
    shown = failure(make_course(spec, SAVE.format("")).part(SAVE.format(".upper()")))
    assert (shown.expected, shown.actual) == (("'a'", "'A'") if keys else ("'bob'", "'BOB'"))


def test_finding_the_line_of_a_change_does_not_fail_the_next_case(make_course):
    spec = "f: {points: 1, unchanged: note, tests: [{call: f(xs), for: 'xs in [[2, 1], [1]]'}]}"
    counter = "calls = []\ndef f(xs):\n    calls.append(1)\n    {}\n    return len(calls)"
    part = make_course(spec, counter.format("pass")).part(counter.format("xs.sort()"))
    assert part.correct and [found.line for found in part.violations] == [4]


def test_a_part_that_leans_on_earlier_tests_still_grades(make_course):
    spec = "stack: {points: 2, tests: [call: push(1), call: pop()]}"
    right = "items = []\npush, pop = items.append, items.pop"
    course = make_course(spec, right)
    assert course.part(right).correct
    assert not course.part("def push(item): pass\ndef pop(): return [].pop()").correct
