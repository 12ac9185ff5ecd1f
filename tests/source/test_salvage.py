import ast
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.source.outline import outline
from grader.source.parse import parse

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

BEFORE = 'def before(x):\n    """First."""\n    return x\n\n'
AFTER = '\nLIMIT = 9\n\ndef after(x):\n    """Last.\n    """\n    return [x,\nLIMIT]\n'


def functions(parsed):
    return [node.name for node in parsed.statements if isinstance(node, ast.FunctionDef)]


def lost(parsed):
    return [name for fault in parsed.faults for name in fault.names]


def load(text):
    namespace = {}
    exec(compile(ast.Module(parse(text, 3).statements, []), "student.py", "exec"), namespace)
    return namespace


BROKEN = {
    "no colon": ("def f(x)\n    return x", 1),
    "unclosed parameters": ("def f(x:\n    return x", 1),
    "no parameters": ("def f:\n    return 1", 1),
    "capital": ("Def f(x):\n    return x", 1),
    "misspelt def": ("deff f(x):\n    return x", 1),
    "no def": ("f(x):\n    return x", 1),
    "no body": ("def f(x):\n    # to do", 1),
    "body at the margin": ("def f(x):\nreturn x", 1),
    "unclosed bracket": ("def f(x):\n    y = g(x, [1]\n    return y", 2),
    "extra bracket": ("def f(x):\n    return g(x))", 2),
    "unclosed quote": ("def f(x):\n    return 'it", 2),
    "unclosed docstring": ('def f(x):\n    """It\'s (\n    return x', 2),
    "other triple quote": ("def f(x):\n    '''Doc.\n    return x", 2),
    "curly quotes": ("def f(x):\n    return \u201ca\u201d", 2),
    "wrong indentation": ("def f(x):\n    if x:\n        return 1\n   return 2", 4),
    "extra indentation": ("def f(x):\n    y = 1\n\n      return y", 4),
    "a line at the margin": ("def f(x):\n    y = 1\n\nprint(y)\n    return y", 5),
    "a loop at the margin": ("def f(x):\n    y = 1\nfor i in x:\n        y += i\n    return y", 5),
    "else at the margin": ("def f(x):\n    if x:\n        print(1)\nelse:\n        print(2)", 4),
    "a procedure cut in two": ("def f(x):\n    x.pop()\nx.pop()\n    x.pop()", 4),
    "a broken loop at the margin": ("def f(x):\n    x.pop()\nwhile x\n        x.pop()", 3),
    "ends in an at sign": ("def f(x):\n    x.pop()\n  @x", 3),
    "an unfinished return": ("def f(x):\n    return x\n        + 1", 3),
    "merge conflict": (
        "def f(x):\n    y = 1\n<<<<<<< a\n    y = 2\n=======\n>>>>>>> b\n    return y",
        3,
    ),
    "decorated": ("@wrap\n@wrap(1,\n2)\ndef f(x):\n    return x +", 5),
    "broken decorator": ("@wrap(1 2)\ndef f(x):\n    return x", 1),
    "comment at the margin": ("def f(x):\n    y = = 1\n# note\n    return y", 2),
    "continued at the margin": ("def f(x):\n    y = [1,\n2] + \\\nx\n    return y y", 5),
    "def in a string": ('def f(x):\n    y = """\ndef before(x):\n    pass\n"""\n    return y y', 6),
    "indented def": (" def f(x):\n    return x", 1),
    "in an if": ("if True:\n    def f(x):\n        return x +", 3),
    "too deep": ("def f(x): return " + "(" * 500 + "x" + ")" * 500, 1),
    "too long": ("def f(x): return " + "-" * 20000 + "x", 1),
}


@pytest.mark.parametrize("python", [2, 3])
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_function_costs_only_itself(name, python):
    broken, line = BROKEN[name]
    parsed = parse(BEFORE + broken + "\n" + AFTER, python)
    assert functions(parsed) == ["before", "after"]
    assert (parsed.faults[0].line, parsed.faults[0].names) == (line + 4, ("f",))
    assert lost(parsed) == ["f"]
    assert ast.unparse(parsed.statements[-2]) == "LIMIT = 9"
    assert parsed.statements[-1].lineno == broken.count("\n") + 9


@pytest.mark.parametrize(
    "junk",
    [
        "  print(before(1))",
        "        print(before(1))",
        "    print(before(1)",
        "print(before(1)",
        "print(before(1))\n  print(before(2))",
        "assert before(1) = 1",
        '>>> before(1)\nTraceback (most recent call last):\n  File "a.py", line 1\nIt\'s wrong',
        "$ python hw.py\n% ls -l",
        "=======",
        "else:\n    pass",
        "if __name__ == '__main__'\n    before(1)",
        'NOTE = """never closed',
        "@",
        "```",
    ],
)
def test_broken_top_level_code_costs_no_function(junk):
    text = BEFORE + junk + "\n" + AFTER
    parsed = parse(text, 3)
    assert len(parsed.faults) == 1
    assert (functions(parsed), lost(parsed)) == (["before", "after"], [])
    assert load(text)["after"](1) == [1, 9]


def test_a_call_that_slipped_under_a_function_without_a_return():
    parsed = parse("def show(x):\n    print(x)\n\n show(1)\n", 3)
    assert (functions(parsed), lost(parsed)) == (["show"], [])


def test_an_indented_line_does_not_take_out_the_statement_above():
    assert load("import math\n  print(1)\nX = 2\n").keys() >= {"math", "X"}


def test_code_that_is_commented_out_with_quotes_stays_out():
    text = BEFORE + '"""\ndef before(x):\n    return 0\n"""\ndef f(:\n    """Doc\n' + AFTER
    assert load(text)["before"](1) == 1
    assert functions(parse(text, 3)) == ["before", "after"]


def test_an_unclosed_docstring_does_not_pair_with_a_later_block():
    text = (
        'def f():\n    """Doc\n    return 1\ndef g():\n    return 2\n"""\nprint(1)\n"""\n' + AFTER
    )
    parsed = parse(text, 3)
    assert (functions(parsed), lost(parsed)) == (["g", "after"], ["f"])


def test_a_broken_method_costs_only_itself():
    text = (
        "class A:  # note\n    size = 2\n    def one(self):\n        return (1\n\n"
        "    @property\n    def two(self):\n        return self.size\n"
    )
    parsed = parse(text, 3)
    assert [(fault.line, fault.names) for fault in parsed.faults] == [(4, ())]
    instance = load(text)["A"]()
    assert instance.two == 2
    assert not hasattr(instance, "one")


def test_a_line_that_slipped_under_a_class_is_not_run_as_part_of_it():
    text = "class A:\n    def one(self):\n        return 1\n  print(missing)\n"
    assert [fault.line for fault in parse(text, 3).faults] == [4]
    assert load(text)["A"]().one() == 1


def test_messages_name_the_students_lines():
    (fault,) = parse(BEFORE + "def f(x):\n    if x:\n    return 1\n", 3).faults
    assert fault.message == "expected an indented block after 'if' statement on line 6"


@pytest.mark.parametrize(
    "body",
    [
        "        y = 'a\tb'\n\tif x:\n\t\treturn y",
        "    y = 'a\tb'\n\tif x:\n\t\treturn y",
        "\xa0 \xa0 y = 'a\tb'\n    if\xa0x:\n\xa0\xa0\xa0\xa0\xa0\xa0return y",
    ],
    ids=["tabs of 8", "tabs of 4", "no-break spaces"],
)
@pytest.mark.parametrize("rest", ["", "def g(:\n"])
def test_mixed_indentation_is_graded(body, rest):
    assert load(f"def f(x):\n{body}\n{rest}")["f"](1) == "a\tb"


def test_strings_keep_their_indentation():
    assert load('def f():\n        y = """\n\t\xa0a"""\n\treturn y\n')["f"]() == "\n\t\xa0a"


def test_warnings_are_silent():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert parse("x = '\\d'\ny = 1if x else 2\n", 3).faults == ()


SOUND = [
    'def first(a):\n    """Adds.\n\n    It\'s easy.\n    """\n    return (a +\n            1)\n',
    "def second(rows):\n    # count\n    n = 0\n    for row in rows:\n        if row[0] == 'x':\n"
    "            n += 1\n        else:\n            n -= {1: 2}[1]\n    return n\n",
    'def third(text):\n    """Shows it."""\n    while text:\n        text = text[1:]\n',
    "@staticmethod\ndef fourth():\n    return '''a\nb'''\n",
]
PIECES = [*"()[]{}'\":,=\\#@`\t\n ", '"""', "'''", "\n  ", "def ", "class ", "print ", "lambda "]


@seeded
@given(st.permutations(SOUND), st.integers(0, 3), st.sampled_from([2, 3]), st.data())
def test_damage_inside_one_function_leaves_the_others_whole(parts, victim, python, data):
    source = parts[victim]
    start = data.draw(st.integers(source.index("def ") + 4, len(source) - 1))
    end = min(start + data.draw(st.integers(0, 3)), len(source) - 1)
    parts[victim] = source[:start] + data.draw(st.sampled_from(["", *PIECES])) + source[end:]
    kept = parse("\n".join(parts), python).statements
    dumps = [ast.dump(node, include_attributes=True) for node in kept]
    for index, part in enumerate(parts):
        if index != victim:
            above = sum(earlier.count("\n") + 1 for earlier in parts[:index])
            (alone,) = parse("\n" * above + part, python).statements
            assert ast.dump(alone, include_attributes=True) in dumps


@seeded
@given(st.lists(st.sampled_from([*PIECES, *SOUND, "f", "1", "async", "if ", "\xa0", "A:\n "])))
def test_nothing_makes_it_fail(pieces):
    text = "".join(pieces)
    for python in (2, 3):
        found = outline(text, parse(text, python), python)
        for item in found.faults + found.definitions:
            assert 1 <= item.line <= text.count("\n") + 1
