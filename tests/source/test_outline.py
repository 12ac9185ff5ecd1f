import pytest

from grader.source.outline import outline
from grader.source.parse import parse


def outlined(text, python=3):
    return outline(text, parse(text, python), python)


FILE = '''\
"""Homework 1"""
import os.path, json  # Name: Ada Example
# Section: B

@staticmethod
def outer(a, b=1, *rest, flag, **more):
    def inner():
        from math import pi
    return helper(f"{width}")  # not_this

try:
    def guarded(): pass
except ImportError:
    guarded = lambda x: x
alias = outer
number = 5

class Shape:
    def area(self:
        return 1
    def name(self): ...

def broken(x)
    return x
'''


@pytest.mark.parametrize("python", [2, 3])
def test_definitions(python):
    found = outlined(FILE, python)
    assert [(d.name, d.line, d.end_line, d.owner, d.broken) for d in found.definitions] == [
        ("outer", 6, 9, "", False),
        ("inner", 7, 8, "outer", False),
        ("guarded", 12, 12, "", False),
        ("guarded", 14, 14, "", False),
        ("alias", 15, 15, "", False),
        ("Shape", 18, 21, "", False),
        ("area", 19, 20, "Shape", True),
        ("name", 21, 21, "Shape", False),
        ("broken", 23, 24, "", True),
    ]
    assert found.find("alias").parameters == ("a", "b", "*rest", "flag", "**more")
    assert found.header == "Homework 1\nName: Ada Example\nSection: B"
    assert found.imports == ("os.path", "json", "math")
    assert found.function_at(8) == "outer"


def test_uses():
    uses = set(outlined(FILE).find("outer").uses)
    assert {"helper", "width", "staticmethod"} <= uses
    assert not {"outer", "not_this", "return"} & uses
    assert "f" in outlined("def f(): f()").find("f").uses


@pytest.mark.parametrize(
    ("body", "started"),
    [
        ('"""Doc."""\n    "*** YOUR CODE HERE ***"', False),
        ("pass\n    ...", False),
        ("raise NotImplementedError('later')", False),
        ('"*** YOUR CODE HERE ***"\n    return 1', True),
        ("raise ValueError", True),
    ],
)
def test_started(body, started):
    assert outlined(f"def f():\n    {body}\n").find("f").started is started


@pytest.mark.parametrize("header", ["def f():", "def f(:"])
@pytest.mark.parametrize(
    ("above", "comment"),
    [
        ("# one\n#two\n", "one\ntwo"),
        ("# other\n\n# mine\n\n\n", "mine"),
        ("# far\n\n\n\n", ""),
        ("#######\n# boxed #\n# ----\n", "boxed"),
        ("# mine\n\n#######\n", "mine"),
        ('"""one\n   two"""\n', "one\ntwo"),
        ("# above\n@staticmethod\n# between\n", "above\nbetween"),
        ("x = 1  # about x\n", ""),
        ('x = """\n# in a string"""\n', ""),
        ('def g():\n    "of g"\n', ""),
        ("def g():\n    pass\n    # of g\n\n", ""),
        ("def g():\n    pass\n\n  # mine\n\n", "mine"),
    ],
)
def test_comment(above, comment, header):
    assert outlined(f"{above}{header}\n    pass\n").find("f").comment == comment


@pytest.mark.parametrize("header", ["def f(a='x',\n      b=1):", "def f(a:"])
def test_inner_comment(header):
    text = f'{header}  # one\n    """two"""\n    # three\n    x = "no"  # nor this\n'
    assert outlined(text).find("f").inner_comment == "one\ntwo\nthree"


def test_shape_follows_the_code_and_not_its_layout():
    def shape(body):
        return outlined(f"def f(x):\n{body}\n").find("f").shape

    original = shape("    if x:\n        x = g(1, 'a b')\n    return x")
    assert original == shape("\t'doc'\n\tif x :  # why\n\n\t\tx=g(1,\n'a b')\n\treturn \\\n x")
    assert original != shape("    if x:\n        x = g(1, 'a b')\n        return x")
    assert original != shape("    if x:\n        x = g(1, 'ab')\n    return x")
