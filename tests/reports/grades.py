"""Hand-ins of an invented assignment, described by their findings and scored for real."""

from dataclasses import replace
from datetime import datetime, timezone
from fractions import Fraction

from grader.errors import Place
from grader.findings import (
    Answer,
    Failure,
    Findings,
    PartFindings,
    TestFindings,
    Violation,
)
from grader.intake.model import Person, Receipt
from grader.kinds.call import CallTest
from grader.scoring.marks import NO_MARKS
from grader.scoring.model import Judged
from grader.scoring.score import score
from grader.spec.model import AssignmentSpec, Manual, Part, Problem
from grader.spec.policy import Policy

FILE = "shop.py"
SOURCE = '''\
# A till
def total(prices):
    """Add them up."""
    return sum(prices[1:])

def average(prices):
    return total(prices) / len(prices)
'''
DUE = datetime(2030, 3, 1, 22, 0, tzinfo=timezone.utc)
LATE = datetime(2030, 3, 2, 9, 30, tzinfo=timezone.utc)
SECRET = "SECRET123"

_PLACE = Place("shop.yaml", 1)
_TESTS = (
    CallTest("example", _PLACE, call="total([1, 2])", show="public"),
    CallTest("many", _PLACE, call="total(prices)"),
    CallTest("hidden", _PLACE, call=f"total({SECRET!r})", show="secret", hint=SECRET),
)
ASSIGNMENT = AssignmentSpec(
    "shop",
    "The shop",
    (
        Problem(
            "shop",
            (FILE,),
            (
                Part("average", _PLACE, Fraction(6), tests=_TESTS),
                Part("total", _PLACE, Fraction(9), tests=_TESTS),
                Part("receipt", _PLACE, Fraction(3), tests=_TESTS),
                Part("essay", _PLACE, Fraction(2), manual=Manual("comment")),
                Part("discount", _PLACE, Fraction(1), bonus=True, tests=_TESTS),
            ),
        ),
    ),
    Policy(due=DUE, late="reject", renamed=Fraction(1, 2)),
)

WRONG = Failure("wrong", "`total` gave 2.", call="total([1, 2])", expected="3", actual="2")
NOT_STARTED = Failure("not started", "It is not started.")
NO_FILE = Failure("missing", "`shop.py` was not found.")
SYNTAX = Failure("syntax", "Line 7 lacks a colon.")
COSTLY = Violation("forbid", "total", FILE, 4, "`sum` is not allowed.", Fraction(1, 2))
VAGUE = Violation("names", "f", FILE, 2, "The name `f` says nothing.")


def part(id, failure=None, *, only=("example", "many", "hidden"), **fields):
    """A part whose tests named in `only` fail with `failure`, if there is one."""
    tests = tuple(
        TestFindings(test.name, test.show, test.weight, "failed", 40, 7, failure, test.hint)
        if failure and test.name in only
        else TestFindings(test.name, test.show, test.weight, "passed", 40)
        for test in _TESTS
    )
    return PartFindings(id, **{"file": FILE, "tests": tests, **fields})


def changed(findings, **fields):
    """The part, with these fields changed in each failed test."""
    tests = (replace(test, **fields) if test.failure else test for test in findings.tests)
    return replace(findings, tests=tuple(tests))


def essay(text):
    return PartFindings("essay", FILE, answer=Answer(text))


def grade(*parts, id="ada", name="Ada Example", notes=(), sources=None, error="", **options):
    """A hand-in that is right but for `parts`. Other options go to its receipt."""
    marks = options.pop("marks", NO_MARKS)
    found = {each.id: essay("Sums.") if each.manual else part(each.id) for each in ASSIGNMENT.parts}
    found |= {each.id: each for each in parts}
    findings = Findings(tuple(found.values()), tuple(notes), sources or {FILE: SOURCE}, "full")
    if error or options.get("refusal"):
        findings = Findings()
    judged = Judged(Receipt(id, (Person(name),), **options), findings, error)
    return score(ASSIGNMENT, judged, marks)
