import pytest

from grader.source.parse import parse
from grader.source.versions import readings


def versions(text, allowed=(2, 3)):
    return readings(text, parse(text, 3), allowed)


@pytest.mark.parametrize(
    "text",
    [
        "def f(x):\n    return x // 3 + len(x) == 1",
        "def f(x):\n    return f'{x / 3}'",
        "def f(x: int):\n    return x / 3",
        "print(1 / 3, end='')",
        "first, *rest = range(9)",
        "def f(x:\n    return 1\ndef g(x):\n    return x",
        "# print x / 3\n'xrange'",
    ],
)
def test_no_doubt(text):
    assert versions(text) == (3,)


@pytest.mark.parametrize(
    "text",
    [
        "block / 3",
        "block /= 3",
        "range(9) + [1]",
        "len(filter(f, x))",
        "d.keys().sort()",
        "x.sort(f)",
        "count > best",
        "max(a, b)",
        "round(x)",
        "import string\nstring.letters",
        "from string import lowercase",
        "import Tkinter",
        "text.translate(None, '!')",
        "[x for x in y]\nx",
        "print('a', 'b')",
        "print >>f, x",
        "'%s' % x",
        "from __future__ import print_function\nprint(1 / 3, end='')",
        "def f(x):\n    return f'{x}'\ndef g(x):\n    print x",
    ],
)
def test_doubt_with_python3_likelier(text):
    assert versions(text) == (3, 2)


@pytest.mark.parametrize(
    "text",
    [
        "print x",
        "a <> b",
        "x = 0777",
        "xrange(3)",
        "d.has_key(1)",
        "def f(:\n    pass\ndef g():\n    print 1",
    ],
)
def test_doubt_with_python2_likelier(text):
    assert versions(text) == (2, 3)


def test_only_what_the_spec_allows():
    assert versions("print x", (3,)) == (3,)
    assert versions("f'{x}'", (2,)) == (2,)
