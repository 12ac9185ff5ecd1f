"""What sound specs mean."""

from datetime import datetime, timezone
from fractions import Fraction

import pytest

from grader.errors import Place
from grader.kinds.call import CallTest
from grader.records import from_json, to_json
from grader.rules.abstract_type import Abstract
from grader.rules.helpers import Helper
from grader.rules.names import Names
from grader.rules.sequence import Sequence
from grader.rules.unchanged import Unchanged
from grader.rules.uses import Forbid, Require
from grader.spec import model
from grader.spec.doctest_syntax import Example
from grader.spec.model import Limits, Loop, Manual

HALF = Fraction(1, 2)


def rules(part, kind):
    return tuple(rule for rule in part.design.rules if isinstance(rule, kind))


def test_the_least_a_spec_needs(course):
    test = CallTest("f(1)", Place("specs/hw/a.yaml", 5), call="f(1)")
    part = model.Part("f", Place("specs/hw/a.yaml", 3), 1, functions=("f",), tests=(test,))
    problem = model.Problem("a", ("a.py",), (part,))
    assert course.load() == model.AssignmentSpec("hw", "T", (problem,), archive="hw.zip")


def test_policy(course):
    course.write_assignment(
        "due: 2030-10-15 22:00\ntimezone: America/New_York\nlate: 12.5% per day\naccept: zip\n"
        "renamed: 50%\npython: [3, 2]\narchive: One.zip\npoints: 1\n"
        "header: {fields: {Name: 'Name: (.+)'}}"
    )
    assignment = course.load()
    assert assignment.policy == model.Policy(
        datetime(2030, 10, 16, 2, 0, tzinfo=timezone.utc),
        "America/New_York",
        "penalty",
        Fraction(1, 8),
        ("zip", "folder"),
        HALF,
    )
    assert (assignment.python, assignment.archive) == ((3, 2), "One.zip")
    assert assignment.header == model.Header({"Name": "Name: (.+)"}, Fraction(0))
    assert from_json(model.AssignmentSpec, to_json(assignment)) == assignment


@pytest.mark.parametrize("text", ["ON", "22:00", "null", "010", "1.10", "~"])
def test_scalars_stay_text(course, text):
    assert course.part(f"title: {text}\ntests: [{{call: f(1)}}]").title == text


@pytest.mark.parametrize(
    ("text", "weight"), [("0.1", "1/10"), ("1/3", "1/3"), ("1e3", "1000"), ("1_000", "1000")]
)
def test_numbers_are_exact(course, text, weight):
    part = course.part(f"tests: [{{call: f(1), weight: {text}}}]")
    assert part.tests[0].weight == Fraction(weight)


def test_the_nearest_key_wins_and_limits_merge(course):
    course.write_assignment("cost: 10%\nunchanged: note\nlimits: {steps: 5, memory: 6, output: 7}")
    part = course.part("""
        call: f(x)
        domain: x > 0
        order: any
        limits: {memory: 60}
        forbid: [sorted, {use: while, cost: note}]
        tests:
          - {for: x in range(3), limits: {output: 700}}
          - {call: f(-x), for: x in range(3), order: fixed}
          - transcript: ">>> f(1)"
    """)
    assert [(*test.sources, test.domain, test.order) for test in part.tests] == [
        ("f(x)", "x > 0", "any"),
        ("f(-x)", "", "fixed"),
        ("f(1)", "", "any"),
    ]
    assert part.tests[0].limits == Limits(steps=5, memory=60, output=700)
    assert part.limits == Limits(steps=5, memory=60, output=7)
    assert part.design.rules == (
        Forbid(Fraction(1, 10), "sorted"),
        Forbid(0, "while"),
        Unchanged(0),
    )


def test_inherited_rules_can_be_switched_off_or_not_apply(course):
    course.write_assignment("unchanged: 10%\nfollow_through: true")
    part = course.part("unchanged: false\ntests: [{call: f(1)}]")
    assert (part.design.rules, part.follow_through) == ((), False)
    assert course.part("helpers: g\ntests: [{call: f(1)}]").follow_through


@pytest.mark.parametrize(
    ("text", "loop"),
    [
        ("x in 1, 2, 3", Loop("x", ("x",), "1, 2, 3")),
        ("(a, b), *c in []", Loop("(a, b), *c", ("a", "b", "c"), "[]")),
        ("inner in [n for n in ints(3)]", Loop("inner", ("inner",), "[n for n in ints(3)]")),
        ("_, é, _ in []", Loop("_, é, _", ("_", "é"), "[]")),
    ],
)
def test_for(course, text, loop):
    assert course.part(f"tests:\n- call: f(1)\n  for: {text}").tests[0].loop == loop


def test_a_list_in_brackets_is_python_as_written(course):
    test = course.part("""
        title: é€𝄞
        tests:
          - call: &twice [f(n) for n in (1, 2)]
            input: ["Zoë", '12']
    """).tests[0]
    assert (test.call, test.input) == ("[f(n) for n in (1, 2)]", """["Zoë", '12']""")


def test_transcript(course):
    part = course.part("""
        tests:
          - transcript: |
              >>> for n in (1, 2):
              ...     f(n)
              ...
              a
              <BLANKLINE>
                b

              >>> x = f(0)
              >>> f(None)
              Traceback (most recent call last):
                File "a.py", line 1
              ...
              shapes.Invalid: no
    """)
    loop, assignment, failure = part.tests[0].transcript
    assert loop == Example("for n in (1, 2):\n    f(n)", "a\n\n  b")
    assert assignment == Example("x = f(0)")
    assert failure.raises == "Invalid"
    assert part.tests[0].name == "for n in (1, 2):"


def test_default_names_are_unique_and_keep_secrets(course):
    part = course.part("""
        tests:
          - call: f(1)
          - {call: f(4711), show: secret}
          - call: f(1)
          - {call: f(2), name: f(1)}
    """)
    assert [test.name for test in part.tests] == ["f(1) #2", "secret test 2", "f(1) #3", "f(1)"]


@pytest.mark.parametrize(
    ("test", "functions"),
    [
        ("call: g(f(1))", ("f",)),
        ("call: list(map(f, [1]))", ("f",)),
        ("call: sorted(g(h(1)), key=g(2))", ("g", "h")),
        ("call: g(f, k())\n  for: f, k in []", ("g",)),
        ("call: '(lambda k: k(1))(g(2))'", ("g",)),
        ('transcript: ">>> from math import sqrt\\n>>> s = Stack()\\n>>> s(sqrt(4))"', ("Stack",)),
    ],
)
def test_default_functions(course, test, functions):
    assert course.part(f"tests:\n- {test}").functions == functions


def test_design_rules(course):
    part = course.part("""
        call: f(b)
        limits: {steps: 9}
        require: [recursion, {use: list.sort, before: str.join, on: b, cost: 25%}]
        helpers:
          - g
          - g()
          - g(b[0])
          - g(b, i) for i in range(9)
          - {returns: b, order: fixed, cost: note}
        probe: b in lists(3)
        names: 5%
        tests: [{for: b in lists(9)}]
    """)
    design = part.design
    assert rules(part, Require) == (
        Require(HALF, "recursion"),
        Require(Fraction(1, 4), "list.sort", before="str.join", on="b"),
    )
    assert rules(part, Helper) == (
        Helper(HALF, "g"),
        Helper(HALF, "g", "[()]"),
        Helper(HALF, "g", "[(b[0],)]"),
        Helper(HALF, "g", "[(b, i) for i in range(9)]"),
        Helper(0, returns="b", order="fixed"),
    )
    assert design.probe == CallTest(
        "probe",
        Place("specs/hw/a.yaml", 14),
        call="f(b)",
        loop=Loop("b", ("b",), "lists(3)"),
        show="public",
        limits=Limits(steps=9),
    )
    (names,) = rules(part, Names)
    assert names.cost == Fraction(1, 20)
    assert "helper" in names.vague


def test_the_default_probe_is_never_secret_and_prefers_a_for(course):
    tests = """tests:
      - {call: f(x), for: x in ints(3), show: secret}
      - {call: f(1)}
      - {call: f(x), for: x in ints(4)}
    """
    part = course.part(f"helpers: g(x)\n{tests}")
    assert part.design.probe == part.tests[2]
    assert course.part(tests).design.probe is None


@pytest.mark.parametrize(
    "use",
    [
        *("str.split", "sorted", "math.sqrt", "os.path.join", "collections.Counter.most_common"),
        *("xml.dom.minidom.parse", "import os.path", "import not_installed_here", "try"),
        *("drawing.circle", "import drawing", "__import__"),
    ],
)
def test_uses_that_exist(course, use):
    course.write("specs/hw/provided/drawing.py", "")
    assert course.part(f"forbid: {use}\ntests: [{{call: f(1)}}]").design.uses == (use,)


@pytest.mark.parametrize(
    "support",
    ["from math import *", "globals()['tau'] = 6", "def g():\n    global tau\n    tau = 6"],
)
def test_support_may_define_names_in_any_way_and_is_not_run(course, support):
    course.write("specs/hw/support.py", f"{support}\nraise SystemExit")
    assert course.part("tests: [{call: f(1), check: result < tau}]").tests[0].check


def test_abstract(course):
    part = course.part("""
        abstract:
          name: point
          constructors: make(int, int)
          selectors: [x_of, y_of]
          users: ["f(point, int)"]
          exempt: draw
        tests: [{call: f(1)}]
    """)
    assert rules(part, Abstract)[0].type == model.AbstractType(
        "point", {"make": ("int", "int")}, ("x_of", "y_of"), {"f": ("point", "int")}, ("draw",)
    )


@pytest.mark.parametrize(
    ("text", "manual", "functions"),
    [
        ("true", Manual("file"), ()),
        ("comment", Manual("comment"), ("f",)),
        ("{answer: function, question: Why}", Manual("function", "Why"), ("f",)),
        ("{answer: additions, optional: yes}", Manual("additions", optional=True), ()),
        ("false\ntests: [{call: f(1)}]", None, ("f",)),
    ],
)
def test_manual(course, text, manual, functions):
    part = course.part(f"manual: {text}")
    assert (part.manual, part.functions) == (manual, functions)


def test_a_written_answer_needs_no_reference(course):
    course.write("specs/hw/a.yaml", "file: essay.txt\nparts: {essay: {points: 1, manual: true}}")
    assert course.load().max_score == 1


def test_sequence_anchors_and_merges(course):
    course.write(
        "specs/hw/a.yaml",
        """
        file: [first.py, a.py]
        sequence: note
        parts:
          g: &usual {points: 2, title: Usual, tests: [{call: g(1)}]}
          why: {points: 1, manual: true}
          f: {points: 3, <<: [{bonus: true, title: Extra}, *usual], tests: [{call: f(1)}]}
        """,
    )
    assignment = course.load()
    g, why, f = assignment.parts
    assert (f.points, f.title, f.bonus, assignment.max_score) == (3, "Extra", True, 3)
    assert g.design.rules == f.design.rules == (Sequence(0, ("g", "f")),)
    assert why.design.rules == ()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_as_editors_save_them(course, encoding, newline):
    expected = course.part("title: Zoë €\ntests:\n- transcript: |\n    >>> f('é')\n    'é'\n")
    text = (course.root / "specs/hw/a.yaml").read_text(encoding="utf-8")
    course.write("specs/hw/a.yaml", text.replace("\n", newline).encode(encoding))
    assert course.load().parts[0] == expected
