"""A course with every kind of test, every format of suite, a notebook and every design rule."""

import json

PARTS = """
call: {points: 1, tests: [{call: half(n), for: n in range(9), domain: n >= 0}]}
transcript: {points: 1, tests: [{transcript: ">>> half(8)\\n4"}]}
pytest: {points: 1, suite: test_pytest.py}
unittest: {points: 1, suite: test_unittest.py}
doctests: {points: 1, functions: [half], suite: doctests}
ok: {points: 1, suite: tests/ok.py}
otter_cases: {points: 1, suite: tests/otter_cases.py}
otter_functions: {points: 1, suite: tests/otter_functions.py}
follow_through:
  points: 1
  helpers: [half]
  follow_through: true
  tests: [{call: quarter(n), for: "n in [8, 12]"}]
half: {points: 1, tests: [{call: half(6)}]}
"""
RULES = """
file: rules.py
sequence: note
parts:
  total:
    points: 1
    call: total(items)
    tests: [{for: "items in [[1, 2], [3, 4, 5]]"}]
    forbid: [while]
    require: [sum]
    allow: {imports: [math]}
    helpers: [double]
    unchanged: 10%
    names: note
    growth: {at_most: n, for: "items in [list(range(n))]", sizes: [8, 16, 32, 256]}
    style: {checks: [pep8]}
  double: {points: 1, functions: [double, triple], tests: [{call: double(2)}]}
  first:
    points: 1
    abstract: {name: pair, constructors: [make_pair(str)], selectors: [letters]}
    tests: [{call: "first(make_pair('ab'))"}]
  tidy: {points: 1, style: {checks: [pep8]}}
"""
SCRIPT = """
file: script.py
parts:
  run: {points: 1, tests: [{run: script.py, input: "['8']"}]}
"""
OWN_TESTS = """
file: test_own.py
parts:
  tests_for: {points: 1, tests_for: work.py}
"""
NOTEBOOK = """
file: lab.ipynb
parts:
  cell: {points: 1, tests: [{call: height}]}
  cell_suite: {points: 1, suite: tests/cell.py}
  plot: {points: 1, tests: [{plot: draw()}]}
  figure: {points: 1, tests: [{figure: 1}]}
  why: {points: 0, manual: {answer: cell, after: Why so high}}
"""
OTTER_FUNCTIONS = """
from otter.test_files import test_case

OK_FORMAT = False
name = "otter_functions"

@test_case()
def test_half(half):
    assert half(8) == 4
"""
UNITTEST = """
import unittest
from work import half

class Half(unittest.TestCase):
    def test_it(self):
        self.assertEqual(half(8), 4)
"""
BUG = """
# file: work.py
# bug: Nothing is halved.
def half(n):
    return n
"""
PAIR = """
def make_pair(text):
    return list(text)


def letters(pair):
    return list(pair)
"""
KEEPS_THE_RULES = f"""
def total(items):
    return double(sum(items))


def double(n):
    return 2 * n


def triple(n):
    return 3 * n


def first(pair):
    return letters(pair)[0]

{PAIR}"""
BREAKS_THE_RULES = f"""
import operator

def double(n):
    return 2 * n

def foo(a,b):
    return operator.add(a, b)

def total(items):
    result = 0
    while items:
        result = foo(result, 2 * items.pop(items.index(max(items))))
    return result

def first(pair):
    return pair[0]
{PAIR}"""


def ok_file(code, header=""):
    test = {"name": "q", "suites": [{"type": "doctest", "cases": [{"code": code}]}]}
    return f"{header}\ntest = {test!r}\n"


def notebook(height):
    cells = [
        ("code", "%matplotlib inline\nimport matplotlib.pyplot as plt"),
        ("code", f"height = {height}\ndef draw():\n    plt.plot([1, height])\ndraw()"),
        ("markdown", "Why so high?"),
        ("markdown", f"Because it is {height}."),
    ]
    stored = [{"cell_type": kind, "source": source} for kind, source in cells]
    return json.dumps({"cells": stored, "nbformat": 4}).encode()


def work(divisor, rules, assertion):
    half = f"def half(n):\n    return n // {divisor}\n"
    return {
        "work.py": f"{half}def quarter(n):\n    return half(half(n))\n",
        "rules.py": rules,
        "script.py": f"print(int(input()) // {divisor})\n",
        "test_own.py": f"from work import half\ndef test_it(): assert {assertion}",
        "lab.ipynb": notebook(8 // divisor),
    }


def within(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


RIGHT = work(divisor=2, rules=KEEPS_THE_RULES, assertion="half(8) == 4")
WRONG = work(divisor=4, rules=BREAKS_THE_RULES, assertion="half(0) == 0")
SPEC = {
    "assignment.yaml": "title: A\nproblems: [work.yaml, rules.yaml, run.yaml, own.yaml, lab.yaml]",
    "rules.yaml": RULES,
    "run.yaml": SCRIPT,
    "own.yaml": OWN_TESTS,
    "lab.yaml": NOTEBOOK,
    "starter/work.py": 'def half(n):\n    """\n    >>> half(8)\n    4\n    """',
    "test_pytest.py": "from work import half\ndef test_it(): assert half(8) == 4",
    "test_unittest.py": UNITTEST,
    "tests/ok.py": ok_file(">>> from work import half\n>>> half(8)\n4"),
    "tests/otter_cases.py": ok_file(">>> half(8)\n4", "OK_FORMAT = True"),
    "tests/otter_functions.py": OTTER_FUNCTIONS,
    "tests/cell.py": ok_file(">>> height\n4", "OK_FORMAT = True"),
}
FILES = {
    **within("specs/hw", SPEC),
    **within("reference/hw", RIGHT),
    "reference/hw/variants/wrong/whole.py": BUG,
    **within("class/right", RIGHT),
    **within("class/wrong", WRONG),
}
