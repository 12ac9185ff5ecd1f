"""Each slip gives one fault, on its line, with the cause and the cure."""

import pytest
import yaml

from grader.spec import document

TESTS = "\ntests: [{call: f(1)}]"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("titel: U", "Did you mean `title`?"),
        ("colour: red", "The keys here are `title`, `problems`"),
        ("title: U", "already given on line 1"),
        ("points: 2", "add up to 1 (f 1)"),
        ("points: -1", "negative"),
        ("points: nan", "not a number"),
        ("points: .inf", "not a number"),
        ("points: 1,5", "not a number"),
        ("points: 1/0", "not a number"),
        ("points: 1e99", "too large"),
        ("points:", "has nothing"),
        ("points: [1]", "has a list"),
        ("renamed: 0.5", "a percentage like `25%`"),
        ("renamed: 101%", "at most `100%`"),
        ("late: rejet", "Did you mean `reject`?"),
        ("late: 10%", "`10% per day`"),
        ("due: 10/11/2030", "year first"),
        ("due: 2030-02-30", "not a real date"),
        ("timezone: America/NewYork", "Did you mean `America/New_York`?"),
        ("timezone: ../../etc/passwd", "not a time zone"),
        ("accept: [zip, rar]", "`zip`, `tar`, `file` or `folder`"),
        ("python: [3.11]", "`3` or `2`"),
        ("archive: hw.tar", "End it with `.zip`"),
        ("archive: ../hw.zip", "no folder"),
        ("header: {fields: {Name: '('}}", "not a regular expression"),
        ("header: {fields: {Name: 'Name'}}", "has no group"),
        ("header: {cost: note}", "needs `fields`"),
        ("limits: {steps: 0}", "larger number"),
        ("limits: {steps: 1.5}", "whole number"),
        ("limits: 5", "takes keys"),
        ("follow_through: maybe", "neither `true` nor `false`"),
        ("cost: !!python/name:os.getcwd note", "as a tag"),
        ("cost: *usual", "No anchor `usual`"),
        ("limits: &a {steps: *a}", "inside its own anchor"),
        ("<<: 1", "`<<` merges keys"),
        ("[a]: 1", "A key must be a word"),
        ("cost: " + "[" * 100 + "]" * 100, "levels deep"),
        ("cost: \x07", "character `\\x07`"),
        ("\tcost: note", "spaces, not tabs"),
        ("cost: 'note\nlate: flag", "column 7"),
        ("accept: [zip\nlate: flag", "column 9"),
        ("cost:\u00a0note\nlate: flag", "no-break space"),
        ("```", "Markdown fence"),
        ("--- {}", "second document"),
    ],
    ids=lambda value: value[:30],
)
def test_in_the_assignment(course, keys, words):
    course.write_assignment(keys)
    line, cause = course.fault()
    assert line == 3
    assert words in cause


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ("", 3, "needs `tests`"),
        ("test: [{call: f(1)}]", 5, "Did you mean `tests`?"),
        ("tests: []", 5, "an empty list"),
        ("tests:\n  call: f(1)", 6, "`- ` before each item"),
        ("tests:\n- f(1)", 6, "takes keys"),
        ("tests:\n- name: one", 6, "needs a `call`"),
        ("tests:\n- cal: f(1)", 6, "Did you mean `call`?"),
        ("tests:\n- {call: f(1), weight: 0}", 5, "Every test has weight 0"),
        ("tests:\n- {call: f(1), name: a}\n- {call: f(2), name: a}", 7, "line 6 is also named"),
        ("tests:\n- {call: f(1), show: pubic}", 6, "Did you mean `public`?"),
        ("tests:\n- {call: f(1), raises: ValueError()}", 6, "not a Python name"),
        ("tests:\n- {call: f(1), check: result, order: any}", 6, "`order` has no effect"),
        ("tests:\n- call: f(1", 6, "not valid Python"),
        ("tests:\n- call: (yield)", 6, "not valid Python"),
        ("tests:\n- call: f('a #b')", 6, "drops all after ` #`"),
        ("tests:\n- call: {1: 2}", 6, "put it in quotes"),
        ("tests:\n- call: |\n    f(1,\n      2 +* 3)", 8, "not valid Python"),
        ("tests:\n- {call: f(1), for: x in 1, 2}", 6, "a comma ends a value"),
        ("tests:\n- call: f(x)\n  for: range(3)", 7, "`NAMES in EXPRESSION`"),
        ("tests:\n- call: f(x)\n  for: for x in [1]", 7, "`NAMES in EXPRESSION`"),
        ("tests:\n- call: f(x)\n  for: x.y in [1]", 7, "`NAMES in EXPRESSION`"),
        ("tests:\n- call: f(x)\n  for: x, x in []", 7, "repeats a name"),
        ("tests:\n- call: f(x)\n  for: x in [1] for y in [2]", 7, "not valid Python"),
        ("tests:\n- call: f(x)\n  for: x in intz(3)", 7, "Did you mean `ints`?"),
        ("tests:\n- call: f(1)\n  check: reslt", 7, "Did you mean `result`?"),
        ("tests:\n- call: f(1)\n  check: f(2)", 7, "only `call` sees the student's names"),
        ("tests:\n- call: f(1)\n  check: actual > 0", 7, "answer is `result`"),
        ("tests:\n- call: f(1)\n  check: assert result", 7, "Write one expression"),
        ("tests:\n- call: f(1)\n  check: 'lambda r: r'", 7, "Leave out the `lambda`"),
        ("tests:\n- call: f(1)\n  check: result > 0, 'Too low'", 7, "any answer would pass"),
        ("tests:\n- call: f(1)\n  check: [result > 0]", 7, "inside `all(...)`"),
        ("tests:\n- call: f(1)\n  check: (n > 0 for n in result)", 7, "inside `all(...)`"),
        ("tests:\n- {input: \"'Kim'\", compare: output}", 6, "name its file in `run`"),
        ("tests:\n- call: f(1)\n  input: 'Kim'", 7, "write it as `['Jo']`"),
        ("tests:\n- call: f(1)\n  input: [1]", 7, "is not a string"),
        ("highlight: cells\ncall: f(x)\ntests:\n- for: x in []", 5, "`for` on line 8"),
        ("tests:\n- transcript: '>>> f(1)'\n  call: f(1)", 7, "takes no `call`"),
        ("tests:\n- transcript: >\n    >>> f(1)\n    [1]", 6, "joins lines"),
        ("tests:\n- transcript: |\n    f(1)", 7, "follows no `>>>`"),
        ("tests:\n- transcript: |\n    >>>f(1)", 7, "needs a space"),
        ("tests:\n- transcript: |\n    >>> f(1)\n    a\n\n    b", 10, "<BLANKLINE>"),
        ("tests:\n- transcript: |\n    >>> f(1)\n    1\n    >>> print 2", 9, "not valid Python"),
        ("tests:\n- transcript: |\n    >>> f(1)\n      >>> f(2)", 8, "is indented"),
        ("tests:\n- transcript: |\n    >>> f(1) # doctest: +SKIP", 7, "no effect"),
        ("tests:\n- transcript: |\n    >>> # f", 7, "nothing to run"),
        ("tests:\n- transcript: |\n    >>> f(1)\n    Traceback (most", 8, "ValueError: ..."),
        ("manual: true" + TESTS, 6, "runs no code"),
        ("manual: coment", 5, "Did you mean `comment`?"),
        ("manual: comment\nfunctions: []", 5, "which function"),
        ("manual: {answer: file, placeholder: '*'}", 5, "not a regular expression"),
        ("functions: a, b" + TESTS, 5, "`[a, b]`"),
        ("follow_through: true" + TESTS, 5, "needs a helper"),
        ("unchanged: note" + TESTS, 5, "variables of a `for`"),
        ("probe: x in []\nhelpers: g" + TESTS, 5, "the part's `call`"),
        ("probe: x in []\ncall: f(x)" + TESTS, 5, "serves `helpers` and `on`"),
        ("helpers: g(1)\ntests: [{call: f(1), show: secret}]", 5, "no cases"),
        ("require: [{use: sum, on: '[1]'}]\ntests: [{transcript: '>>> f'}]", 5, "no cases"),
        ("helpers: g(row)" + TESTS, 5, "`row` is not defined"),
        ("helpers: g(x=1)" + TESTS, 5, "without keywords"),
        ("helpers: [{cost: note}]" + TESTS, 5, "either `call` or `returns`"),
        ("forbid: str.splt" + TESTS, 5, "Did you mean `str.split`?"),
        ("forbid: string.split" + TESTS, 5, "Did you mean `str.split`?"),
        ("forbid: items.sort" + TESTS, 5, "Did you mean `list.sort`?"),
        ("forbid: split" + TESTS, 5, "write `str.split`"),
        ("forbid: sortd" + TESTS, 5, "Did you mean `sorted`?"),
        ("forbid: loop" + TESTS, 5, "Did you mean `loops`?"),
        ("forbid: math.sqr" + TESTS, 5, "Did you mean `math.sqrt`?"),
        ("forbid: maht.sqrt" + TESTS, 5, "Did you mean `math.sqrt`?"),
        ("forbid: re" + TESTS, 5, "write `import re`"),
        ("forbid: os.path" + TESTS, 5, "Write `import os.path`"),
        ("forbid: import maths" + TESTS, 5, "Did you mean `import math`?"),
        ("forbid: from math import sqrt" + TESTS, 5, "`import math` or `math.sqrt`"),
        ("forbid: sorted()" + TESTS, 5, "Write `sorted`"),
        ("require: my_helper" + TESTS, 5, "belongs under `helpers`"),
        ("require: sum\nforbid: sum" + TESTS, 5, "both required and forbidden"),
        ("require: [{use: sum, before: sum}]" + TESTS, 5, "before itself"),
        ("require: [{use: loops, on: '[1]'}]" + TESTS, 5, "needs a method or a function"),
        ("abstract: {name: p, constructors: m(1), selectors: s}" + TESTS, 5, "parameter's type"),
        ("abstract: {name: p, constructors: m(), selectors: s, users: f(q)}" + TESTS, 5, "a `p`"),
        (
            "abstract: {name: p, constructors: m(), selectors: s}\nfunctions: g" + TESTS,
            7,
            "one of `functions`",
        ),
    ],
)
def test_in_a_part(course, keys, line, words):
    course.write_part(keys)
    found_line, cause = course.fault()
    assert words in cause
    assert found_line == line


@pytest.mark.parametrize("name", ["../a.py", "/a.py", "d\\a.py", "C:a.py", "nul.py", "-a.py"])
def test_unsafe_file_names(course, name):
    course.write("specs/hw/a.yaml", f"file: {name}\nparts: {{f: {{points: 1, manual: true}}}}")
    assert "safe on every system" in course.fault()[1]


@pytest.mark.parametrize("part_id", ["../f", "=1+1", "a b", "-f"])
def test_unsafe_ids(course, part_id):
    course.write("specs/hw/a.yaml", f"file: a.py\nparts:\n  {part_id}: {{points: 1, manual: true}}")
    assert "cannot be an id" in course.fault()[1]


@pytest.mark.parametrize(
    ("content", "words"), [(b"# soon\n", "empty"), (b"\x81\xff", "not text"), (b"- a", "keys")]
)
def test_files_that_hold_no_spec(course, content, words):
    course.write("specs/hw/a.yaml", content)
    assert words in course.fault()[1]


def test_a_yaml_error_marks_the_column_and_suggests_quotes(course):
    course.write_part("tests:\n- call: f({1: 2})")
    line, cause = course.fault()
    message, source, marker = cause.split("\n")
    assert line == 6
    assert "column 17" in message
    assert "in quotes" in message
    assert source[marker.index("^") :] == ": 2})"


def test_a_no_break_space_is_named_though_yaml_stumbles_a_line_later(course):
    course.write("specs/hw/a.yaml", "file:\u00a0a.py\nanywhere: true")
    assert "no-break space" in course.fault()[1]


def test_nesting_that_would_overflow_the_stack_is_refused(course):
    course.write_assignment("cost:\n" + "- " * 100_000)
    assert course.fault()[0] == 4


def test_an_alias_bomb_is_refused(course):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 7)]
    course.write_assignment("\n".join(["a0: &a0 x", *levels]))
    assert "Aliases make this file" in course.fault()[1]


def test_all_files_are_reported_at_once(course):
    course.write(
        "specs/hw/assignment.yaml", "problems:\n- a.yaml\n- b.yaml\n- c.yaml\n- a.yaml\n- lost"
    )
    course.write("specs/hw/b.yaml", "file: A.py\nparts:\n  F: {points: x, tests: [{call: f()}]}")
    course.write("specs/hw/c.yaml", "file: 'c.py")
    course.write("specs/hw/lost.yaml", "")
    course.write("specs/hw/support.py", "import math\nreturn 1\n")
    expected = [
        ("assignment.yaml:1", "needs `title`"),
        ("assignment.yaml:5", "listed twice"),
        ("assignment.yaml:6", "Did you mean `lost.yaml`?"),
        ("b.yaml:1", "reference/hw/A.py is missing. Did you mean `a.py`?"),
        ("b.yaml:3", "not a number"),
        ("b.yaml:3", "taken at specs/hw/a.yaml:3"),
        ("c.yaml:1", "not valid YAML"),
        ("support.py:2", "not valid Python"),
    ]
    for fault, (place, words) in zip(course.faults(), expected, strict=True):
        assert str(fault.place) == f"specs/hw/{place}"
        assert words in fault.cause


def test_pyyaml_without_its_c_parser(course, monkeypatch):
    keys = "title: é\ntests:\n- call: [f(1), f('é')]"
    expected = course.part(keys)
    monkeypatch.setattr(document, "_LOADER", yaml.BaseLoader)
    assert course.part(keys) == expected
    for broken in ("title: \x07", "title: a: b"):
        course.write_part(broken)
        assert course.fault()[0] == 5
