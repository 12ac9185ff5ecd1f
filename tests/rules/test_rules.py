"""Design rules are judged by what the code does."""

from fractions import Fraction

import pytest


def placed(part):
    assert part.correct
    return [(found.rule, found.function, found.line) for found in part.violations]


def counter(make_course, rules):
    spec = f"""
    count:
      points: 1
      {rules}
      tests: [{{call: count(text), for: "text in ['a b a', 'a']"}}]
    """
    return make_course(spec, "def count(text):\n    return text.count(' ') + 1\n")


@pytest.fixture(scope="module")
def no_split(make_course):
    return counter(make_course, "forbid: [str.split]")


@pytest.mark.parametrize(
    ("above", "pieces"),
    [
        ("pass", "text.split()"),
        ("pass", "str.split(text)"),
        ("cut = str.split", "cut(text)"),
        ("pass", "(lambda cut: cut())(text.split)"),
        ("pass", "getattr(text, 'spl' + 'it')()"),
        ("fetch = getattr", "fetch(text, 'spl' + 'it')()"),
        ("pass", "next(map(str.split, [text]))"),
        ("import operator", "operator.methodcaller('split')(text)"),
        ("from operator import attrgetter as get", "get('split')(text)()"),
        ("import functools", "functools.partial(str.split, text)()"),
        ("pass", "vars(str)['split'](text)"),
        ("pass", "text.__getattribute__('split')()"),
        ("pass", "eval('text.split()')"),
        ("class Text(str): cut = str.split", "Text(text).cut()"),
        ("import builtins", "builtins.str.split(text)"),
    ],
)
def test_a_forbidden_method_is_seen_however_it_is_reached(no_split, above, pieces):
    part = no_split.part(f"{above}\ndef count(text):\n    return len({pieces})\n")
    assert placed(part) == [("forbid", "count", 3)]
    assert part.violations[0].cost == Fraction(1, 2)


@pytest.mark.parametrize(
    ("above", "pieces"),
    [
        ("# text.split()", "text[::2]"),
        ("'text.split()'", "text[::2]"),
        ("def split(text): return text[::2]", "split(text)"),
        ("class Text(str):\n    def split(self): return self[::2]", "Text(text).split()"),
        ("import shlex", "shlex.split(text)"),
        ("import string", "string.capwords(text)[::2]"),
        ("def unused(text): return text.split()", "text[::2]"),
        ("assert 'a b'.split()", "text[::2]"),
        ("pass", "text[::2] if text else text.split()"),
        ("pass", "text[::2] if hasattr(text, 'split') else []"),
    ],
)
def test_what_only_looks_forbidden_is_innocent(no_split, above, pieces):
    assert placed(no_split.part(f"{above}\ndef count(text):\n    return len({pieces})\n")) == []


def test_a_violation_in_a_helper_names_the_helper(no_split):
    work = "def cut(text):\n    return text.split()\ndef count(text):\n    return len(cut(text))\n"
    assert placed(no_split.part(work)) == [("forbid", "cut", 2)]


@pytest.mark.parametrize(
    ("use", "above", "guilty", "innocent"),
    [
        ("sorted", "order = sorted", "len(order(text[::2]))", "len(text[::2])"),
        ("set", "pass", "len(set(range(len(text[::2]))))", "len(text[::2]) + (type(text) is set)"),
        ("set", "pass", "len(set()) + len(text[::2])", "len(text[::2]) + isinstance(text, set)"),
        ("eval", "pass", "eval('len(text[::2])')", "len(text[::2])"),
        ("math.ceil", "from math import ceil as up", "up(len(text) / 2)", "len(text[::2])"),
        ("import re", "import re", "len(re.findall('[ab]', text))", "len(text[::2])"),
        ("import re", "from re import *", "len(findall('[ab]', text))", "len(text[::2])"),
        ("import re", "pass", "len(__import__('re').findall('[ab]', text))", "len(text[::2])"),
        ("import re", "import re", "re.I - 2 + len(text[::2])", "(lambda re: len(re))(text[::2])"),
        ("loops", "pass", "sum(1 for c in text[::2])", "len(text[::2])"),
        ("lambda", "pass", "(lambda: len(text[::2]))()", "len(text[::2])"),
    ],
)
def test_builtins_modules_and_constructs_can_be_forbidden(
    make_course, use, above, guilty, innocent
):
    course = counter(make_course, f"forbid: [{use}]")
    work = f"{above}\ndef count(text):\n    return %s\n"
    assert placed(course.part(work % guilty)) == [("forbid", "count", 3)]
    assert placed(course.part(work % innocent)) == []


def test_recursion_is_required_of_what_runs(make_course):
    course = counter(make_course, "require: [{use: recursion, cost: 100%}]")
    mutual = (
        "def rest(t):\n    return count(t[2:])\ndef count(t):\n    return 1 + rest(t) if t else 0"
    )
    dead = "def count(t):\n    return len(t[::2]) if t else count('a')"
    assert placed(course.part(mutual)) == []
    assert placed(course.part(dead)) == [("require", "count", 1)]
    assert course.part(dead).violations[0].cost == 1


MAKER = "def letters(text):\n    return list(text)\n"


@pytest.fixture(scope="module")
def least(make_course):
    spec = """
    least:
      points: 1
      call: least(text)
      require: [{use: str.upper, before: list.sort}, {use: list.sort, on: made}]
      helpers: [{returns: made}]
      probe: text, made in [('DBCAF', list('DBCAF'))]
      names: note
      tests: [{for: "text in ['bca', 'zy']"}]
    """
    body = "def least(text):\n    made = letters(text.upper())\n    made.sort()\n    return made[0]"
    return make_course(spec, MAKER + body)


@pytest.mark.parametrize(
    ("above", "making"),
    [
        (MAKER, "made = letters(text.upper())"),
        (MAKER, "made = letters(text.upper())[:]"),
        (MAKER, "[2, 1].sort(); pass\n    made = letters(text.upper())"),
        ("def letters(t):\n    return (c for c in t)\n", "made = list(letters(text.upper()))"),
        ("made = []\ndef fill(text):\n    made[:] = text\n", "fill(text.upper())"),
        (MAKER, "made = [c.upper() for c in letters(text)] + ['~']"),
        ("def fill(text, made):\n    made.extend(text)\n", "made = []; fill(text.upper(), made)"),
        ("def letters(text):\n    yield from text\n", "made = list(letters(text.upper()))"),
        (
            "def letters(text):\n    return filter(None, [*text])\n",
            "made = [*letters(text.upper())]",
        ),
        ("", "def letters(): return list(text.upper())\n    made = letters()"),
        (
            "class Text:\n    def __init__(self, text): self.letters = list(text)\n",
            "made = Text(text.upper()).letters",
        ),
        (
            "def letters(text):\n    return [*text] + [None] * 9\n",
            "made = list(filter(None, letters(text.upper())))",
        ),
        (MAKER, "made = letters(text.upper()); sizes = [2, 1]; sizes.sort()"),
    ],
)
def test_any_honest_helper_of_the_students_own_will_do(least, above, making):
    work = f"{above}def least(text):\n    {making}\n    made.sort()\n    return made[0]\n"
    assert placed(least.part(work)) == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("m = list(text.upper()); m.sort(); return m[0]", "from a helper function of your own"),
        ("m = list(text.upper()); m = letters(m); m.sort(); return m[0]", "from a helper function"),
        ("letters(text); m = list(text.upper()); m.sort(); return m[0]", "does not use its answer"),
        ("return sorted(letters(text.upper()))[0]", "must use `list.sort`, but never does"),
        (
            "[].sort; u = text.upper(); [].sort(); return min(letters(u))",
            "It uses it on something else",
        ),
        ("m = letters(text.upper()); m[:].sort(); return min(m)", "on a copy"),
        ("m = letters(text); m.sort(); return m[0].upper()", "`str.upper` before `list.sort`"),
    ],
)
def test_a_required_step_that_is_missing_dead_or_late_is_caught(least, body, message):
    (violation,) = least.part(f"{MAKER}def least(text):\n    {body}\n").violations
    assert message in violation.message


def test_a_helper_may_leave_padding_on_its_items(least):
    work = "def letters(text):\n    return [c + ' ' for c in text]\n"
    work += "def least(t):\n    m = letters(t.upper())\n    m.sort()\n    return m[0].strip()"
    assert placed(least.part(work)) == []


def test_a_name_that_says_nothing_is_a_note(least):
    work = "def helper2(t):\n    return list(t)\ndef f(): pass\n"
    work += "def least(t):\n    m = helper2(t.upper())\n    m.sort()\n    return m[0]"
    part = least.part(work)
    assert placed(part) == [("names", "helper2", 1)] and part.violations[0].cost == 0


DISTINCT = "def distinct(values):\n    return len(set(values)) == len(values)\n"


@pytest.fixture(scope="module")
def rows(make_course):
    spec = """
    distinct:
      points: 1
      tests: [{call: distinct(values), for: "values in [[1, 2], [1, 1], [0, 0]]"}]
    legal:
      points: 1
      call: legal(board)
      follow_through: true
      unchanged: note
      helpers: [distinct(row) for row in board]
      probe: board in [[[1, 2], [3, 4]]]
      tests: [{for: "board in [[[2, 1], [2, 1]], [[0, 0], [1, 2]], [[1, 2], [3, 3]]]"}]
    """
    return make_course(spec, f"{DISTINCT}def legal(board):\n    return all(map(distinct, board))")


@pytest.mark.parametrize(
    "legal",
    [
        "def legal(board):\n    return all(distinct(values=row[::-1]) for row in board)",
        "check = distinct\ndef legal(board):\n    return all(map(check, board))",
        "def legal(board, check=distinct):\n    return all(map(check, board))",
        "def legal(board):\n    return all(distinct(r) and r[0] != r[1] for r in board)",
    ],
)
def test_a_named_helper_may_be_called_in_any_honest_way(rows, legal):
    assert placed(rows.part(DISTINCT + legal, "legal")) == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return all(a != b for a, b in board)", "must call `distinct`, but no such call"),
        (
            "[*map(distinct, board)]; return all(a != b for a, b in board)",
            "does not use its answer",
        ),
        ("return distinct(board[0]) and len(set(board[1])) == 2", "must call `distinct([3, 4])`"),
        ("return all(distinct(tuple(row)) for row in board)", "must call `distinct([1, 2])`"),
    ],
)
def test_a_named_helper_must_get_the_right_values_and_be_heeded(rows, body, message):
    part = rows.part(f"{DISTINCT}def legal(board):\n    {body}\n", "legal")
    assert [rule for rule, _, _ in placed(part)] == ["helpers"]
    assert message in part.violations[0].message


def test_a_changed_argument_is_placed_on_the_line_that_changes_it(rows):
    work = "def legal(board):\n    for row in board:\n        row.sort()\n        pass\n"
    work += "    return all(map(distinct, board))\n" + DISTINCT
    assert placed(rows.part(work, "legal")) == [("unchanged", "legal", 3)]


@pytest.mark.parametrize(
    "helper",
    [
        "def distinct(values):\n    return True\n",
        "def distinct(values):\n    while True: pass\n",
        "def distinct(values):\n    return (\n",
        "",
    ],
)
def test_a_right_caller_keeps_its_points_over_a_wrong_helper(rows, helper):
    part = rows.part(f"{helper}def legal(board):\n    return all(map(distinct, board))", "legal")
    assert (part.correct, part.caused_by, part.violations) == (False, "distinct", ())
    assert part.tests[0].earns


@pytest.mark.parametrize(
    ("helper", "call"),
    [
        ("def distinct(values):\n    return int(values[0] != values[1])\n", "distinct(row)"),
        ("def distinct(left, right):\n    return left != right\n", "distinct(*row)"),
    ],
)
def test_a_caller_that_copes_with_a_wrong_helper_does_not_pay_for_it_again(rows, helper, call):
    work = f"{helper}def legal(board):\n    return all({call} for row in board)"
    assert placed(rows.part(work, "legal")) == []


def test_a_wrong_helper_must_still_be_called_often_enough(rows):
    work = "def distinct(left, right):\n    return left != right\n"
    work += "def legal(board):\n    return distinct(*board[0]) and len(set(board[1])) == 2"
    assert placed(rows.part(work, "legal")) == [("helpers", "legal", 4)]


def test_a_caller_with_a_bug_of_its_own_gets_no_credit_and_no_excuse(rows):
    work = (
        "def distinct(values):\n    return True\ndef legal(board):\n    return distinct(board[0])"
    )
    part = rows.part(work, "legal")
    assert (part.tests[0].earns, part.caused_by) == (False, "")
    assert part.tests[0].failure.call == "legal([[1, 2], [3, 3]])"


def test_one_part_alone_is_judged_as_among_the_rest(rows):
    work = "def distinct(values):\n    return True\ndef legal(b):\n    return all(map(distinct, b))"
    assert rows.judge(work, parts=["legal"]).parts == (rows.part(work, "legal"),)


def test_required_names_and_their_order(make_course):
    spec = """
    file: work.py
    sequence: note
    parts:
      one: {points: 1, functions: [one, aide], tests: [{call: one()}]}
      two: {points: 1, tests: [{call: two()}]}
    """
    one, aide, two = "def one(): return 1\n", "def aide(): return 0\n", "def two(): return 2\n"
    course = make_course("", one + aide + two, files={"specs/hw/work.yaml": spec})
    assert [placed(part) for part in course.judge(one + aide + two).parts] == [[], []]
    assert [placed(part) for part in course.judge(two + one).parts] == [
        [("functions", "one", 2)],
        [("sequence", "two", 1)],
    ]
