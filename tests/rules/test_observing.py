"""What the rules see: values of any type, how alike they must be, and who may see the line."""

import pytest


def broken(part):
    return [found.rule for found in part.violations]


@pytest.mark.parametrize(
    ("value", "use"),
    [
        ("dict.fromkeys(text, 1)", "sum({}.values())"),
        ("set(text)", "sorted({})"),
        ("text.upper()", "{} + '!'"),
        ("len(text) * 7", "{} - 1"),
    ],
)
def test_a_helper_may_return_any_value(make_course, value, use):
    spec = f"""
        f:
          points: 2
          helpers: [returns: "{value}"]
          tests: [{{call: f(text), for: "text in words(6, shortest=2)"}}]
    """
    helper = f"def made(text): return {value}\n"
    right = f"{helper}def f(text): return {use.format('made(text)')}"
    course = make_course(spec, right)
    assert broken(course.part(right)) == []
    assert broken(course.part(f"def f(text): return {use.format(value)}")) == ["helpers"]
    unheeded = f"{helper}def f(text):\n    made(text)\n    return {use.format(value)}"
    assert "does not use its answer" in course.part(unheeded).violations[0].message


@pytest.mark.parametrize(
    ("keys", "accepted"),
    [
        ("", [True, True, True, True]),
        ("ignore: []", [True, False, False, False]),
        ("ignore: case", [True, True, False, False]),
        ("ignore: padding", [True, False, True, False]),
        ("extra: 1", [True, False, False, True]),
    ],
)
def test_the_spec_says_how_alike_a_list_must_be(make_course, keys, accepted):
    spec = f"""
        f:
          points: 2
          helpers: [{{returns: text.split(), {keys}}}]
          tests: [{{call: f(text), for: "text in ['to be']"}}]
    """
    work = "def pieces(text): return {}\ndef f(text): return pieces(text)[0].strip().lower()"
    course = make_course(spec, work.format("text.split()"))
    lists = ["text.split()", "text.upper().split()", "['to ', 'be']", "text.split() + ['end']"]
    assert [not course.part(work.format(made)).violations for made in lists] == accepted


@pytest.mark.parametrize(
    ("rule", "statement"), [("forbid: sorted", "sorted(xs)"), ("unchanged: 50%", "xs.append(0)")]
)
def test_a_line_that_only_a_secret_test_reached_is_marked(make_course, rule, statement):
    spec = f"""
        f:
          points: 2
          {rule}
          call: f(xs)
          tests: [{{for: "xs in [[7]]", show: secret}}, {{for: "xs in [[1]]"}}]
    """
    work = "def f(xs):\n" + "".join(f"    if xs == [{n}]: {statement}\n" for n in (1, 5, 7))
    found = make_course(spec, "def f(xs): pass").part(work).violations
    assert [(each.line, each.secret) for each in found] == [(2, False), (4, True)]


def test_the_cases_that_misuse_an_abstract_type_are_counted(make_course):
    spec = """
        width:
          points: 1
          abstract: {name: box, constructors: [make(int)], selectors: [side]}
          tests: [{name: boxes, call: "width(make(n), n)", for: n in range(10)}]
    """
    box = "def make(n): return [n]\ndef side(box): return box[0]\n"
    course = make_course(spec, f"{box}def width(box, n): return side(box)")
    part = course.part(f"{box}def width(box, n): return box[0] if n < 3 else side(box)")
    assert part.tests[0].failed_cases == 3
    assert [found.fails for found in part.violations] == [("boxes",)]


@pytest.mark.parametrize(("key", "block"), [("", 0), ("blocks: 2,", 2)])
def test_a_grid_has_blocks_only_where_the_spec_says_so(make_course, key, block):
    spec = f"f: {{points: 1, {key} tests: [{{call: f(g), for: 'g in [[[1] * 4] * 4]'}}]}}"
    part = make_course(spec, "def f(g): return 1").part("def f(g): return 2")
    assert [grid.block for grid in part.tests[0].failure.grids] == [block]
