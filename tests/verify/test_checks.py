"""Each check, shown a spec with the fault that it is there to find."""

import contextlib
import json
import re

import pytest

from grader.errors import SpecError
from grader.spec.course import locate
from grader.verify.constants import check_constants
from grader.verify.context import VerifyContext
from grader.verify.report import outcomes, show_verification
from grader.verify.targets import find_targets
from grader.verify.validators import check_validators
from grader.verify.verifier import verify

DOUBLE = "def double(n):\n    return n + n\n"
GOOD = 'double: {points: 2, tests: [{call: double(n), for: "n in range(-5, 6)"}]}\n'
VARIANTS = "reference/hw/variants"
EQUIVALENT = f"{VARIANTS}/equivalent.yaml"

SIZE = "def size(n):\n    return -n if n < 0 else n\n"
SIZE_PART = 'size: {points: 1, tests: [{call: size(n), for: "n in ints(60)"}]}'


@pytest.fixture
def verified(make_course):
    def run(parts, reference, files=None):
        return verify(locate("hw", make_course(parts, reference, files=files).root), jobs=1)

    return run


@pytest.fixture
def bench_of(make_course):
    with contextlib.ExitStack() as stack:

        def make(parts, reference, files=None):
            course = make_course(parts, reference, files=files)
            context = VerifyContext(locate("hw", course.root), course.plan)
            return stack.enter_context(contextlib.closing(context))

        yield make


def troubles(verification, check=None):
    return [f for f in verification.findings if f.state != "passed" and check in (None, f.check)]


def test_a_minimal_spec_with_good_tests_is_clean(verified):
    verification = verified(GOOD, DOUBLE)
    assert not troubles(verification)
    checks = {finding.check for finding in verification.findings}
    assert checks == {"reference", "repeatable", "fairness", "limits", "constants", "mutants"}


def test_a_reference_that_breaks_a_rule_stops_the_other_checks(verified):
    parts = GOOD.replace("points: 2", "points: 2, forbid: sum")
    verification = verified(parts, "def double(n):\n    return sum([n, n])\n")
    (finding,) = troubles(verification)
    assert (finding.check, finding.state, verification.finished) == ("reference", "failed", False)
    assert "earns 1 of 2" in finding.message
    assert "work.py:2" in finding.detail


def test_a_starter_must_earn_nothing(verified):
    parts = """
        double:
          points: 2
          call: double(n)
          tests: [{name: easy, for: "n in [0, 2]"}, {name: hard, for: "n in range(9)"}]
    """
    starter = {"specs/hw/starter/work.py": "def double(n):\n    return n * n\n"}
    (finding,) = troubles(verified(parts, DOUBLE, starter))
    assert (finding.check, finding.message) == ("starter", "The starter earns 1 of 2.")
    assert "`easy`" in finding.detail


def test_cases_that_change_between_runs_fail(verified):
    parts = GOOD.replace("range(-5, 6)", "[1, random.SystemRandom().getrandbits(99)]")
    (finding,) = troubles(verified(parts, DOUBLE))
    assert (finding.check, finding.state) == ("repeatable", "failed")
    assert "other cases" in finding.message


def test_answers_that_change_between_runs_fail(verified):
    reference = "import time\ndef double(n):\n    return time.time_ns()\n"
    found = troubles(verified(GOOD, reference), "repeatable")
    assert "another answer for `double(-5)`" in found[-1].message


def test_variants_must_get_exactly_their_verdicts(verified):
    parts = GOOD + 'quad: {points: 1, forbid: sum, tests: [{call: quad(n), for: "n in range(4)"}]}'
    reference = DOUBLE + "def quad(n):\n    return double(double(n))\n"
    triple, summed = "def double(n): return 3 * n", "def quad(n): return sum([n] * 4)"
    variants = {
        "right/leans_on_the_reference.py": "def quad(n): return 2 * double(n)",
        "right/is_wrong.py": "def quad(n): return n",
        "right/breaks_a_rule.py": summed,
        "wrong/declared.py": f"# fails: double, quad\n{triple}",
        "wrong/undeclared.py": triple,
        "wrong/rule.py": f"# breaks: quad\n{summed}",
        "wrong/fails_more.py": f"# fails: double\n{triple}",
        "wrong/fails_less.py": "# fails: double, quad\ndef quad(n): return n",
        "wrong/is_right.py": DOUBLE,
    }
    files = {f"{VARIANTS}/{name}": text for name, text in variants.items()}
    assert {f.subject: f.message for f in troubles(verified(parts, reference, files))} == {
        "right/is_wrong.py": "It should not fail `quad`, but does.",
        "right/breaks_a_rule.py": "It should not break a rule of `quad`, but does.",
        "wrong/fails_more.py": "It should not fail `quad`, but does.",
        "wrong/fails_less.py": "It should fail `double`, but does not.",
        "wrong/is_right.py": "It should fail, but passes every test.",
    }


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("wrong/a.py", "# fails: duoble", "Did you mean `double`?"),
        ("wrong/a.py", "# fail: double", "Did you mean `fails`?"),
        ("wrong/a.py", "# file: other.py", "`work.py`"),
        ("right/a.py", "# fails: double", "Move it into wrong/"),
        ("a.py", "", "into right/ or wrong/"),
        ("equivalent.yaml", "- {file: a, function: b, before: c, after: d}", "needs `reason`"),
        ("equivalent.yaml", "- {file: a, function: b, before: c d, after: d, reason: e}", "before"),
    ],
)
def test_malformed_variants_and_records_are_refused(verified, name, text, cause):
    with pytest.raises(SpecError) as refusal:
        verified(GOOD, DOUBLE, {f"{VARIANTS}/{name}": text})
    assert f"{name}:1" in str(refusal.value).replace("\\", "/")
    assert cause in str(refusal.value)


def test_validators_must_refuse_and_not_crash(bench_of):
    parts = """
        pair:
          points: 1
          call: pair(n)
          tests:
            - {name: good, for: "n in [1, 2]", check: "result == [n, n]"}
            - {name: lax, for: "n in [1, 2]", check: "result is not Ellipsis"}
            - {name: shallow, for: "n in [1, 2]", check: "type(result) is list"}
            - {name: indexing, for: "n in [1, 2]", check: "result[0] == result[1] == n"}
            - {name: brittle, for: "n in [1, 2]", check: "[True][result[1] - n]"}
            - {name: deaf, for: "n in [1, 2]", check: "'' in output"}
            - {name: own pair, call: "(pair(1), 5)", check: "result[1] and result[0] == [1, 1]"}
    """
    found = check_validators(bench_of(parts, "def pair(n):\n    return [n, n]\n"), "pair")
    assert {f.subject.removeprefix("pair: "): (f.state, f.message[:31]) for f in found} == {
        "good": ("passed", ""),
        "lax": ("failed", "`check` never refuses."),
        "shallow": ("warning", "`check` refuses garbage, but no"),
        "indexing": ("passed", ""),
        "brittle": ("failed", "`check` crashes with IndexError"),
        "deaf": ("failed", "`check` never refuses."),
        "own pair": ("passed", ""),
    }


def test_a_crash_that_many_mutants_meet_is_told_once(make_course):
    parts = """
        f:
          points: 1
          tests: [{call: f(n), for: "n in [2, 3]", check: "1 / (result == 2 * n) > 0"}]
    """
    course = make_course(parts, "def f(n):\n    return 2 * n\n")
    findings = verify(locate("hw", course.root), jobs=1).findings
    assert sum("crashed (ZeroDivisionError)" in finding.message for finding in findings) == 1


def test_constants_are_tried_for_real(bench_of):
    parts = """
        whole: {points: 1, tests: [{call: even(2)}, {call: even(4)}, {call: even(1), weight: 0}]}
        some: {points: 1, tests: [{call: even(2)}, {call: even(3)}]}
        mixed: {points: 1, tests: [{call: even(n), for: n in range(4)}]}
        always_true: {points: 1, tests: [{call: even(n) != even(n + 1), for: n in range(4)}]}
        no_input: {points: 1, tests: [{call: greet()}]}
        printed: {points: 1, tests: [{call: say(1), compare: output}]}
        method: {points: 1, tests: [{call: Box(3).get()}]}
    """
    reference = """
        def even(n): return n % 2 == 0
        def greet(): return "hello"
        def say(n): print(n)
        class Box:
            def __init__(self, n): self.n = n
            def get(self): return self.n
    """
    context = bench_of(parts, reference)
    assert {f.subject: f.state for id in context.parts for f in check_constants(context, id)} == {
        "whole": "failed",
        "some": "warning",
        "mixed": "passed",
        "always_true": "passed",
        "printed": "failed",
        "method": "failed",
    }


def test_only_reached_code_that_students_write_is_mutated(bench_of):
    parts = """
        far: {points: 1, tests: [{call: far(n), for: n in range(50)}]}
        near: {points: 1, tests: [{call: near(1)}]}
        essay: {points: 1, manual: function}
    """
    given = "def given(n):\n    return n + 1\n"
    reference = given + (
        "from tools import tool\nSTEP = 2\n"
        "def near(n): return given(n) * STEP\n"
        "def far(n): return tool(near(n))\n"
        "def essay(): return 1\n"
    )
    files = {
        "specs/hw/starter/work.py": given.replace(":\n", ':\n    "Adds one."\n'),
        "reference/hw/tools.py": "def tool(n): return n\ndef unused(): return 1\n",
    }
    targets = find_targets(bench_of(parts, reference, files))
    assert {(target.file, target.function): target.parts for target in targets} == {
        ("tools.py", "tool"): ["far"],
        ("work.py", "STEP"): ["near", "far"],
        ("work.py", "near"): ["near", "far"],
        ("work.py", "far"): ["far"],
    }


@pytest.mark.parametrize(
    "test",
    [
        "{call: adult(n), for: 'n in [5, 40]'}",
        "{call: adult(5)}, {call: adult(40)}",
        '{transcript: ">>> adult(5)\\nFalse\\n>>> adult(40)\\nTrue"}',
    ],
)
def test_a_weak_spec_fails_and_is_told_what_to_add(verified, test):
    parts = f"adult: {{points: 1, tests: [{test}]}}"
    found = troubles(verified(parts, "def adult(n):\n    return n >= 18\n"), "mutants")
    assert [finding.state for finding in found] == ["failed"] * 3
    (detail,) = [f.detail for f in found if "-    return n >= 18\n+    return n > 18\n" in f.detail]
    assert ">>> adult(18)\n  the reference gives True\n  the mutant gives False" in detail


def test_no_input_outside_the_domain_is_suggested(verified):
    parts = 'size: {points: 1, tests: [{call: size(n), for: "n in ints(60, 0)", domain: n >= 0}]}'
    found = troubles(verified(parts, "def size(n):\n    if n < 0:\n        n = -n\n    return n\n"))
    assert not any(">>>" in finding.detail for finding in found)
    assert {(f.place.line, f.message) for f in found if f.state == "failed"} == {
        (3, "No test runs this code.")
    }


def test_an_input_unlike_all_the_cases_is_only_a_warning(verified):
    loop = "x, low, high in [(x, a, b) for x, a, b in product(range(4), repeat=3) if a <= b]"
    parts = f'clamp: {{points: 1, tests: [{{call: "clamp(x, low, high)", for: "{loop}"}}]}}'
    reference = "def clamp(x, low, high):\n    return low if x < low else min(x, high)\n"
    (finding,) = troubles(verified(parts, reference))
    assert finding.state == "warning"
    assert finding.message == "This is a mistake, unless the assignment promises `low <= high`."


def test_a_mutant_that_only_a_weightless_test_catches_is_reported(verified):
    parts = """
        adult:
          points: 1
          call: adult(n)
          tests: [{name: edge, for: "n in [17, 18]", weight: 0}, {for: "n in [5, 40]"}]
    """
    found = troubles(verified(parts, "def adult(n):\n    return n >= 18\n"))
    assert {f.message for f in found} == {"Only `edge` catches this mistake, and its weight is 0."}


def test_survivors_that_look_equivalent_warn_until_they_are_recorded(verified):
    verification = verified(SIZE_PART, SIZE)
    found = troubles(verification)
    assert {finding.state for finding in found} == {"warning"}
    assert "failed" not in {o.state for o in outcomes(verification, strict=False)}
    assert "failed" in {o.state for o in outcomes(verification, strict=True)}

    entries = "".join(f"{f.detail.partition('equivalent.yaml:')[2]} Why." for f in found)
    moved = "# Moved down.\n\ndef size(n):\n    return (\n        -n if n<0 else n\n    )\n"
    assert not troubles(verified(SIZE_PART, moved, {EQUIVALENT: entries}))


def test_stale_records_are_reported(verified):
    entries = """
        - {file: work.py, function: double, before: return n + n, after: return 0, reason: Untrue.}
        - {file: work.py, function: double, before: n > 1, after: n >= 1, reason: Gone.}
    """
    caught, gone = troubles(verified(GOOD, DOUBLE, {EQUIVALENT: entries}))
    assert ("the tests catch" in caught.message, caught.place.line) == (True, 1)
    assert ("no such mutant" in gone.message, gone.place.line) == (True, 2)


def test_a_mutant_is_not_excused_as_python_2(make_course):
    parts = 'half: {points: 1, tests: [{call: half(n), for: "n in range(9)"}]}'
    course = make_course(parts, "def half(n):\n    return n // 2\n", policy="python: [3, 2]")
    assert not troubles(verify(locate("hw", course.root), jobs=1))


def test_other_seeds_find_the_case_that_a_sample_left_out(verified):
    loop = "name in random.sample(['ant', 'bird', 'dog'], 2)"
    parts = f'legs: {{points: 1, tests: [{{call: legs(name), for: "{loop}"}}]}}'
    reference = "def legs(name):\n    return dict(ant=6, bird=2, dog=4)[name]\n"
    found = troubles(verified(parts, reference))
    assert [finding.state for finding in found] == ["failed", "failed"]
    assert all(">>> legs('" in finding.detail for finding in found)


def test_a_survivors_heading_says_what_was_changed(verified, capsys):
    parts = 'least: {points: 1, tests: [{call: least(ns), for: "ns in [[3], [4, 9]]"}]}'
    reference = """
        def least(ns):
            ns.sort()
            if len(ns) > 5 and "a condition that is far too long to be quoted in a heading":
                ns = ns[:5]
            return ns[0]
    """
    verification = verified(parts, reference)
    show_verification(verification)
    shown = capsys.readouterr().out
    assert shown.count("A mutant is a copy of your reference") == 1 and "@@" not in shown
    for edit, line in [
        ("leaving out `ns.sort()`", 2),
        ("the change below", 3),
        ("changing `ns = ns[:5]` to `ns = ns[:6]`", 4),
    ]:
        heading = f"mutants: in `least`, {edit} loses no points ("
        assert re.search(rf"{re.escape(heading)}.*work.py:{line}\)\n", shown)
    by_name = {each.name: each for each in outcomes(verification, strict=True)}
    assert by_name["least, line 2: pass"].detail.startswith("In `least`, leaving out")


def test_places_in_a_notebook_are_a_cell_and_a_line(verified, capsys):
    sources = ["import math", "def adult(n):\n    return abs(n) >= 18"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    part = "{points: 1, forbid: {use: abs, cost: note}, tests: [{call: adult(40)}]}"
    files = {
        "specs/hw/work.yaml": f"file: lab.ipynb\nparts: {{adult: {part}}}",
        "reference/hw/lab.ipynb": json.dumps({"cells": cells}),
    }
    verification = verified("", "", files)
    show_verification(verification)
    shown = capsys.readouterr().out
    assert "lab.ipynb, cell 2, line 2)\n" in shown and "lab.ipynb:" not in shown
    assert "  lab.ipynb, cell 2, line 2: " in shown  # where the rule is broken
    mutants = [each for each in outcomes(verification, strict=True) if each.suite == "hw.mutants"]
    assert {(each.cell, each.line) for each in mutants} == {(2, 2)}
