"""Values of every type, from a spec to a grade."""

import json

import pytest
from click.testing import CliRunner

from grader.cli.main import main

SPEC = """
file: m.py
parts:
  total:
    points: 1
    unchanged: 100%
    tests:
      - {call: total(chain), for: "chain in [chain_of([4, 8, 15])]", domain: chain.size() > 0}
  double:
    points: 1
    unchanged: 100%
    tests:
      - {call: double(a), for: "a in [np.eye(3)]", check: result == 2 * a}
  stack:
    points: 1
    tests:
      - {call: stack(1), objects: repr}
  ring:
    points: 1
    tests:
      - {call: ring(1), compare: both}
"""
SUPPORT = """
import numpy as np
class Link:
    def __init__(self, first, rest):
        self.first, self.rest = first, rest
    def size(self):
        return 1 + (self.rest.size() if self.rest else 0)
def chain_of(items):
    return Link(items[0], chain_of(items[1:])) if items else None
"""
REFERENCE = """
class Link:
    def __init__(self, first, rest=None):
        self.first, self.rest = first, rest
    def __repr__(self):
        return f"Link({self.first})"
    def is_last(self):
        return self.rest is None
class Stack:
    def __init__(self, item):
        self.items = [item]
    def __repr__(self):
        return f"Stack({self.items[0]})"
def total(chain):
    return chain.first + (0 if chain.is_last() else total(chain.rest))
def double(a):
    return a * 2
def stack(item):
    return Stack(item)
def ring(item):
    link = Link(item)
    link.rest = link
    return link
"""
STUDENTS = {
    "right": REFERENCE.replace("[item]", "(item,)")
    + """
def endless(self):
    print("reading")
    while True: pass
Link.__repr__ = endless
""",
    "wrong": REFERENCE.replace("chain.first +", "min(chain.first, 9) +")
    .replace("a * 2", "a[:2] * 2")
    .replace("Stack({", "Stack: ({")
    .replace("link.rest = link", "link.rest = Link(2, link)"),
    "changes": REFERENCE.replace("return a * 2", "a *= 2; return a").replace(
        "    return chain.first", "    chain.seen = True\n    return chain.first"
    ),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    home = tmp_path_factory.mktemp("values")
    files = {
        "specs/hw/assignment.yaml": "title: HW\nproblems: [p.yaml]\n",
        "specs/hw/p.yaml": SPEC,
        "specs/hw/support.py": SUPPORT,
        "reference/hw/m.py": REFERENCE,
        **{f"subs/{name}/m.py": text for name, text in STUDENTS.items()},
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)

    def run(*arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(home)
            return CliRunner().invoke(main, [*arguments, "--jobs", "1"]).output

    run.home = home
    return run


def test_a_class_is_graded(run):
    output = run("grade", "hw", "subs")
    paths = run.home.glob("reports/hw/students/*/result.json")
    results = {path.parent.name: path.read_text() for path in paths}
    scores = {name: json.loads(text)["score"] for name, text in results.items()}
    assert scores == {"right": 4, "wrong": 0, "changes": 2}, output
    assert "total(Link(first=10, rest=None))" in results["wrong"]
    assert "`result.rest.first` is `2`, but should be `1`" in results["wrong"]


def test_verify_says_which_test_should_choose(run):
    output = run("verify", "hw")
    assert output.count("by its attributes or by its repr") == 1
    assert "ring: ring(1)" in output
    assert "Validators refuse wrong answers: 1 of 1" in output
