"""A disguise leaves a program's features as they were, and a real change does not."""

import random
import textwrap

import pytest

from benchmarks.disguises import CHEAP, disguised
from grader.similar.code_units import pieces_of


def features(text):
    pieces = pieces_of({"work.py": textwrap.dedent(text)})
    return frozenset().union(*(piece.features for piece in pieces))


def function(body):
    """`|` ends a line of the body."""
    return "def f(xs, n):\n" + textwrap.indent(body.replace("|", "\n"), "    ") + "\n"


COUNT = "c = 0|for x in xs:|  if x > n and x % 2:|    c += 1|return c"
KEEP = "return [x * 2 for x in xs if x != n]"
SIGN = "if n < xs[0]:|  return 'low'|else:|  return g(n)"

SAME = {
    "names": (COUNT, "k = 0|for e in xs:|  if e > n and e % 2:|    k += 1|return k"),
    "comments": (SIGN, "'''Doc.'''|if (n <|  xs[0]):  # why|  return 'low'|else: return g(n)"),
    "statement order": ("print(n)|print(xs[0])", "print(xs[0])|print(n)"),
    "augmented": (COUNT, COUNT.replace("c += 1", "c = 1 + c")),
    "operands": (COUNT, COUNT.replace("x > n and x % 2", "x % 2 and n < x")),
    "De Morgan": (COUNT, COUNT.replace("x > n and x % 2", "not (x <= n or not x % 2)")),
    "nested ifs": (COUNT, COUNT.replace(" and x % 2:|", ":|   if x % 2:|")),
    "continue": (COUNT, "c = 0|for x in xs:|  if x <= n or not x % 2: continue|  c += 1|return c"),
    "branches": (SIGN, "if n >= xs[0]:|  return g(n)|else:|  return 'low'"),
    "no else": (SIGN, "if n < xs[0]:|  return 'low'|return g(n)"),
    "conditional": (SIGN, "return 'low' if n < xs[0] else g(n)"),
    "one return": (SIGN, "if n < xs[0]:|  r = 'low'|else:|  r = g(n)|return r"),
    "one temporary twice": (SIGN, "t = xs[0]|if n < t:|  t = 'low'|  return t|t = g(n)|return t"),
    "bounds": ("return n <= 0", "if n < 1:|  return True|return False"),
    "append": (KEEP, "r = list()|for x in xs:|  if x != n:|    r.append(x * 2)|return r"),
    "indices": (KEEP, "r = []|for i in range(len(xs)):|  if xs[i] != n: r += [2 * xs[i]]|return r"),
    "while": (
        COUNT,
        "c = i = 0|while i < len(xs):|  if xs[i] > n and xs[i] % 2: c += 1|  i += 1|return c",
    ),
    "unpacking": ("for a, b in xs: print(a, b)", "for p in xs:|  a, b = p|  print(a, b)"),
    "named tuple of lists": (
        "a, b = [], []|for x in xs: a.append(g(x))|return a, b",
        "t = [], []|a, b = t|for x in xs: a.append(g(x))|return a, b",
    ),
    "lambda": ("return lambda a: a + n", "def inner(b):|  return n + b|return inner"),
    "wrapped": (SIGN, "try:|  if True:|    if n < xs[0]: return 'low'|except: raise|return g(n)"),
}

DEAD_CODE = [
    "unused = g(n)",
    "a = 1|b = a + n|b *= 2|del a",
    "junk = {}|junk[n] = 1|junk.update(xs)",
    "i = 0|while i < 5:|  i += 1|  if i == n: break",
    "for _ in range(0): print(n)",
    "debug = False|if debug: print(n)",
    "if 7 % 2 == 0: n = 1",
    "if len(xs) < 0: return",
    "if n != n: raise ValueError",
    "if n and not n: c = 9",
    "if n: pass",
    "while 0: print(n)",
    "def helper(a):|  print(a)",
    "import os",
    "print(end='')",
    "same = lambda a: a|same(n)",
    "n = n + 0",
    "len(xs)|...|None|assert 1",
    "try: pass|except Exception: print(n)",
]


@pytest.mark.parametrize("disguise", SAME)
def test_a_disguise_changes_no_feature(disguise):
    original, copy = SAME[disguise]
    assert features(function(copy)) == features(function(original)) != frozenset()


@pytest.mark.parametrize("dead", DEAD_CODE)
def test_dead_code_adds_no_feature(dead):
    in_loop = "  " + dead.replace("|", "|  ")
    padded = f"{dead}|" + COUNT.replace("xs:|", f"xs:|{in_loop}|") + "|print('unreached')"
    assert features(function(padded)) == features(function(COUNT))


@pytest.mark.parametrize(
    ("old", "new"), [(">", ">="), ("and", "or"), ("c = 0", "c = 1"), ("+=", "-="), ("% 2", "% 3")]
)
def test_a_real_change_changes_some_features_and_keeps_others(old, new):
    original, changed = features(function(COUNT)), features(function(COUNT.replace(old, new)))
    assert original - changed
    assert original & changed


def test_globals_imports_and_attributes_may_be_renamed():
    original = """
        import math
        LIMIT = 10
        class Disc:
            def grow(self, by):
                self.radius = min(math.sqrt(self.radius + by), LIMIT)
    """
    copy = """
        from math import sqrt as root
        class Ring:
            def widen(this, d):
                this.r = min(root(d + this.r), 10)
    """
    assert features(copy) == features(original) != frozenset()


@pytest.mark.parametrize("seed", range(3))
def test_stacked_disguises_keep_the_features_of_a_whole_solution(repository, seed):
    text = (repository / "reference/hw4/hw4.py").read_text("utf-8")
    original, copy = features(text), features(disguised(text, CHEAP, random.Random(seed)))
    assert len(original & copy) > 0.95 * len(original)


def test_python_2_matches_python_3():
    old = function("for i in xrange(n):|  if i <> 010: print i, raw_input()")
    new = function("for i in range(n):|  if i != 8: print(i, input())")
    assert features(old) == features(new)


@pytest.mark.parametrize(
    ("old", "new"), [("in xs:", "in xs"), ("|return c", "|   return c|oops("), ("n):", "n)")]
)
def test_the_rest_of_a_broken_function_is_compared(old, new):
    whole = function(COUNT)
    broken = whole.replace(old.replace("|", "\n    "), new.replace("|", "\n    "))
    assert broken != whole
    assert len(features(broken) & features(whole)) > 0.8 * len(features(whole))


HOSTILE = {
    "long sum": "x = " + "+".join(["a"] * 3000),
    "deep brackets": "x = " + "(" * 500 + ")" * 500,
    "doubling": function("n = [n, n]|" * 200 + "return n"),
    "repeating": function("return " + "a < (" * 40 + "b" + ") < c" * 40),
    "many exits": function("".join(f"if n == {k}: return {k}|" for k in range(300)) + "pass"),
    "long elif": function("if n: pass|" + "elif g(n): print(n)|" * 400 + "pass"),
    "huge numbers": function("n = 0x" + "f" * 9000 + "|return 9**9**9 * n // 0"),
    "not code": "\x7f\ud800 ''' \\\n def (:\n\telse\n @",
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_code_does_not_stop_the_rest_being_compared(kind):
    honest = function(COUNT).replace("def f", "def honest")
    assert features(honest) <= features(honest + HOSTILE[kind])
