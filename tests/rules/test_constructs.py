"""Every statement, operator and literal can be named, and every spelling of it counts."""

import textwrap

import pytest

from grader.errors import SpecError
from grader.spec.constructs import CONSTRUCTS

# Each is one line of `def f(x)`, where x is [1, 2] and n is 2.
SPELLINGS = {
    "for": ["for _ in x: n", "exec('for _ in x: n')"],
    "while": ["while n: n = 0"],
    "loops": ["for _ in x: n", "sum(i for i in x)", "eval('[i for i in x]')"],
    "comprehensions": ["{i: i for i in x}"],
    "lambda": ["max(x, key=lambda i: i)"],
    "recursion": ["(lambda g: g(g, 1))(lambda g, k: k and g(g, 0))"],
    "global": ["if not n: global G", "globals()['G'] = 1"],
    "nonlocal": ["def g():\n  nonlocal n\ng()"],
    "try": ["try: n\nfinally: n"],
    "except": ["try: n\nexcept (KeyError, OSError): n"],
    "finally": ["try: n\nfinally: n"],
    "if": ["if n: n", "n if n else x"],
    "elif": ["if n: n\nelif x: n"],
    "else": ["if n: n\nelse: n", "for _ in x: n\nelse: n"],
    "conditional expressions": ["n if n else x"],
    "match": ["match n:\n  case [1, 'a'] | None: n"],
    "with": ["with memoryview(b'') as _: n"],
    "break": ["for _ in x: break"],
    "continue": ["for _ in x: continue"],
    "pass": ["pass"],
    "return": ["return"],
    "raise": ["try: raise KeyError\nexcept KeyError: n"],
    "assert": ["assert n"],
    "del": ["del x[0]"],
    "yield": ["def g(): yield from x\nsum(g())"],
    "async": ["async def g(): n"],
    "await": ["async def g(): await n\ntry: g().send(None)\nexcept TypeError: n"],
    "def": ["def g(): n"],
    "class": ["class A: n", "Box()"],
    "decorators": ["@staticmethod\ndef g(): n", "cached()"],
    "import": ["import re", "operator.neg", "__import__('re')", "found.escape"],
    "import re": ["found.escape", "importlib.import_module('re').escape"],
    "=": ["a = n", "a: int = n"],
    ":=": ["(a := n)"],
    "unpacking": ["max(*x)"],
    "and": ["n and x"],
    "or": ["n or x"],
    "not": ["not n", "n not in x"],
    "in": ["n in x", "n not in x", "x.__contains__(n)", "operator.contains(x, n)"],
    "is": ["n is x", "n is not x"],
    "indexing": ["x[0]", "x[0] = n", "x[0] += n", "x.__getitem__(0)", "operator.itemgetter(0)(x)"],
    "slices": ["x[1:]", "x[:] = x", "del x[::2]", "x[slice(1)]"],
    "lists": ["len([n])", "list(x)", "len([i for i in x])", "len(TABLE)"],
    "tuples": ["len((n, n))", "tuple(x)"],
    "sets": ["len({n})", "frozenset(x)"],
    "dicts": ["len({n: n})", "dict()"],
    "strings": ["len('a')", "str(n)", "len(f'{n}')"],
    "f-strings": ["len(f'a{n:>{n}}')"],
    "bytes literals": ["len(b'')"],
    "floats": ["abs(0.5)", "float(n)"],
    "complex numbers": ["abs(1j)"],
    **{name: [f"id({name})"] for name in ("True", "False", "None")},
    **{sign: [f"n {sign} n"] for sign in ("==", "!=", "<", "<=", ">", ">=")},
    **{
        sign: [f"n {sign} n", f"n {sign}= n"]
        for sign in ["/", "//", "%", "**", "&", "|", "^", "<<", ">>", "*"]
    },
    **{
        f"{sign}=": [f"n {sign}= n"]
        for sign in ["+", "-", "/", "//", "%", "**", "&", "|", "^", "<<", ">>", "*"]
    },
    **{sign: [f"try: n {sign} n\nexcept TypeError: n"] for sign in ("@", "@=")},
    "+": ["n + n", "n.__radd__(n)", "functools.reduce(operator.add, x)"],
    "-": ["n - n", "-n"],
    "~": ["~n"],
}
TOP = """import functools, importlib, operator
found = importlib.import_module("re")
TABLE = [1]
class Box: pass
@functools.cache
def cached(): pass
"""


def function(name, body):
    return f'def {name}(x, n):\n    "A docstring."\n{textwrap.indent(body, "    ")}\n'


def violations(part):
    assert part.correct
    return [(found.rule, found.function) for found in part.violations]


def test_every_spelling_counts_and_nothing_else_does(make_course):
    assert SPELLINGS.keys() >= CONSTRUCTS
    spelt = [(use, body) for use, bodies in SPELLINGS.items() for body in bodies]
    work = TOP + function("plain", "abs(-1)")
    work += "".join(function(f"f{index}", body) for index, (_, body) in enumerate(spelt))
    required = [{"use": use, "within": f"f{index}"} for index, (use, _) in enumerate(spelt)]
    forbidden = [{"use": use, "within": "plain"} for use in SPELLINGS]
    calls = ", ".join(f"f{index}([1, 2], 2)" for index in range(len(spelt)))
    spec = f"""
        f:
          points: 1
          require: {required}
          forbid: {forbidden}
          tests: [call: "plain([1, 2], 2), {calls}"]
    """
    part = make_course(spec, work).part(work)
    assert part.correct
    assert [found.message for found in part.violations] == []


@pytest.mark.parametrize(
    ("use", "body"),
    [
        ("in", "for _ in x: n"),
        ("tuples", "x[0], n = n, x[0]"),
        ("indexing", "x[1:]"),
        ("slices", "x[1]"),
        ("else", "if n: n\nelif x: n"),
        ("lists", "TABLE = n\nTABLE"),
        ("break", "if not n:\n  for _ in x: break"),
    ],
)
def test_what_only_looks_like_a_construct_does_not_count(make_course, use, body):
    spec = f"f: {{points: 1, forbid: {use}, tests: [call: 'f([1, 2], 2)']}}"
    work = TOP + function("f", body)
    assert violations(make_course(spec, work).part(work)) == []


FIB = "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
LOOP = "def fib(n):\n    a, b = 0, 1\n    for _ in range(n): a, b = b, a + b\n    return a\n"
MEMO = """memo = {0: 0, 1: 1}
def fib(n):
    if n not in memo: memo[n] = fib(n - 1) + fib(n - 2)
    return memo[n]
"""
CACHE = "from functools import cache\n@cache\n"
ASCENDING = "for n in range(20): fib(n)\n"


@pytest.fixture(scope="module")
def fibonacci(make_course):
    spec = "fib: {points: 1, require: recursion, tests: [{call: fib(n), for: n in range(15)}]}"
    keep = (
        "def keep(f):\n    s = {}\n    return lambda n: s[n] if n in s else s.setdefault(n, f(n))"
    )
    return make_course(spec, FIB, files={"specs/hw/provided/kit.py": keep})


@pytest.mark.parametrize(
    ("work", "recursive"),
    [
        (CACHE + FIB, True),
        (CACHE + FIB + "fib(20)", True),
        (CACHE + FIB + ASCENDING, True),
        (MEMO + "print(fib(20))", True),
        (MEMO + ASCENDING, True),
        (f"from kit import keep\n@keep\n{FIB}", True),
        (CACHE + FIB.replace("fib", "inner") + "inner(20)\ndef fib(n): return inner(n)", True),
        (CACHE + LOOP + ASCENDING, False),
        (FIB.replace("fib", "unused") + "unused(5)\n" + LOOP, False),
    ],
)
def test_remembered_recursion_is_recursion(fibonacci, work, recursive):
    assert violations(fibonacci.part(work)) == ([] if recursive else [("require", "fib")])


def test_a_rule_within_a_function_leaves_its_callers_alone(make_course):
    spec = """
        table:
          points: 1
          forbid: [{use: loops, within: Sum.upto}]
          tests: [call: table(4)]
    """
    work = """
        def add_up(n): return {}
        class Sum:
            def upto(self, n): return add_up(n)
        def table(n): return [Sum().upto(i) for i in range(n)]
    """
    course = make_course(spec, right := work.format("n * (n - 1) // 2"))
    assert violations(course.part(right)) == []
    assert violations(course.part(work.format("sum(i for i in range(n))"))) == [
        ("forbid", "add_up")
    ]
    with pytest.raises(SpecError, match=r"`Sum\.up`, which the reference does not define"):
        _ = make_course(spec.replace("upto", "up"), right).plan


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("import math, os.path, own\nlen(x), isinstance(x, list), list[int], KeyError()", None),
        ("class A:\n  def __init__(self): super().__init__()\nA()", None),
        ("import os\nos.sep", "the module `os`"),
        ("from itertools import chain", "You may use only `math` and `os.path`."),
        ("order = sorted\norder(x)", "uses `sorted`"),
        ("assert 'x' in vars()", "uses `vars`"),
        ("kind = list\nassert x.__class__ is kind and f'{int}' == \"<class 'int'>\"", None),
        ("match n:\n  case int(): pass\n  case _: raise KeyError", None),
        ("kinds = {'s': set}\nkinds['s'](x)", "uses `set`"),
        ("x.sort(key=str)", "uses `str`"),
    ],
)
def test_only_what_is_allowed_may_be_used(make_course, body, said):
    policy = "allow: {imports: [math, os.path], builtins: [len, isinstance]}"
    course = make_course("f: {points: 1, tests: [call: 'f([1], 2)']}", function("f", "n"), policy)
    part = course.part({"work.py": function("f", body), "own.py": ""})
    assert part.correct and bool(part.violations) == bool(said)
    assert all(said in found.message for found in part.violations)


@pytest.mark.parametrize(
    ("work", "is_used"),
    [
        (
            "from functools import *\ndef f(x): return singledispatch(len).dispatch(float)(x) / 1",
            False,
        ),
        ("import numbers\ndef f(x): return 1.0 * issubclass(float, numbers.Real)", False),
        ("f = float", True),
        ("each = map\ndef f(x): return next(each(float, x))", True),
        ("from itertools import starmap as each\ndef f(x): return next(each(float, x))", True),
        ("KIND = float\ndef f(x): return KIND(x)", True),
        ("KIND = float\ndef f(x): return next(map(KIND, x))", True),
        (
            "from collections import *\nimport copy\n"
            "def f(x): return copy.deepcopy(defaultdict(float))[x] + 1",
            True,
        ),
    ],
)
def test_a_forbidden_class_still_serves_as_a_type(make_course, work, is_used):
    spec = "f: {points: 1, forbid: float, tests: [call: \"f('1')\"]}"
    part = make_course(spec, "def f(x): return 1.0").part(work)
    assert part.correct and bool(part.violations) == is_used


def test_an_exception_can_be_asked_for_a_message(make_course):
    spec = "f: {points: 1, tests: [{call: f(), raises: ValueError, message: too small}]}"
    work = "def f(): raise ValueError('{}')"
    course = make_course(spec, work.format("n is too small"))
    assert course.part(work.format("too small: 0")).correct
    failure = course.part(work.format("bad")).tests[0].failure
    assert "wrong message" in failure.message
    assert (failure.expected, failure.actual) == ("'too small'", "'bad'")
    with pytest.raises(SpecError, match="does not hold 'too small'"):
        _ = make_course(spec, work.format("bad")).plan
