"""Every value type, through the pipe."""

import datetime as dt
import enum
import json
import math
import random
import subprocess
import sys
from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice, permutations
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import pytest

from grader.values.codec import Opaque, decode, encode, revived
from grader.values.compare import same
from grader.values.display import literal
from grader.values.nested_values import why_incomparable
from grader.values.simpler import simpler
from grader.values.spoil import near

Colour = enum.Enum("Colour", "RED GREEN")


class Link:
    def __init__(self, first, rest=None):
        self.first, self.rest = first, rest


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float


@dataclass
class Tree:
    label: int
    left: object = None
    right: object = None


def sent(value):
    return decode(encode(value))


def alike(expected, actual, **options):
    return same(sent(expected), sent(actual), **options)


def linked(items):
    head = None
    for item in reversed(items):
        head = Link(item, head)
    return head


def ring(*items):
    last = head = linked(items)
    while last.rest:
        last = last.rest
    last.rest = head
    return head


def nested(kind, depth, last):
    for number in range(depth):
        last = kind([number, last])
    return last


def an(name, text=None, members=(), **attributes):
    namespace = dict(members) | ({"__repr__": lambda self: text} if text else {})
    made = type(name, (), namespace)()
    vars(made).update(attributes)
    return made


def frame(score=2.5, **changes):
    when = pd.to_datetime(["2024-01-02", None])
    return pd.DataFrame({"name": ["a", None], "score": [1.0, score], "when": when}, **changes)


UNLIKE = [
    (np.arange(2000), np.where(np.arange(2000) == 1000, 0, np.arange(2000))),
    (np.arange(6).reshape(2, 3), np.arange(6).reshape(3, 2)),
    (np.array([1, 2]), np.array([1.0, 2.0])),
    (np.array(["a", "b"]), ["a", "b"]),
    (np.array(["2024-01-02"], "datetime64[ns]"), np.array(["2024-01-03"], "datetime64[ns]")),
    (frame(), frame(2.6)),
    (frame(), frame(index=[1, 0])),
    (frame(), frame().rename(columns={"name": "Name"})),
    (frame().set_index(["name", "score"]), frame(3.0).set_index(["name", "score"])),
    (pd.Series([1, 2], ["a", "b"]), pd.Series([1, 2], ["a", "c"])),
    (pd.Series([1, None], dtype="Int64"), pd.DataFrame({0: [1, None]})),
    (pd.Index(["a", "b"]), pd.Index(["b", "a"])),
    (deque([1, 2], 5), deque([2, 1])),
    ({1: 2}.keys(), {2: 1}.values()),
    ({1: 2}.items(), {1: 3}.items()),
    (range(10**12), range(1, 10**12)),
    (Decimal("1.50"), an("Decimal", "Decimal('1.50')")),
    (Fraction(1, 3), Fraction(333, 1000)),
    (dt.date(2024, 1, 2), dt.datetime(2024, 1, 2)),
    (dt.datetime(2024, 1, 2, tzinfo=dt.timezone.utc), dt.datetime(2024, 1, 2)),
    (dt.time(1, 2), dt.time(1, 3)),
    (dt.timedelta(1), dt.timedelta(1, 1)),
    (Colour.RED, Colour.GREEN),
    (bytearray(b"ab"), b"ab"),
    (Point(1.0, 2.0), an("Vector", x=1.0, y=2.0)),
    ({Point(1.0, 2.0): 1}, {Point(1.0, 2.0): 2}),
    (Tree(1, Tree(2), Tree(3)), Tree(1, Tree(3), Tree(2))),
    (linked(range(1200)), linked([*range(1199), 0])),
    (ring(1, 2, 3), ring(1, 2, 4)),
    (nested(list, 1200, 0), nested(list, 1200, 1)),
    (nested(tuple, 1200, 0), nested(tuple, 1200, 1)),
]
each_pair = pytest.mark.parametrize(("value", "other"), UNLIKE, ids=lambda v: type(v).__name__)


@each_pair
def test_a_value_is_the_same_as_itself_and_not_as_one_nearly_like_it(value, other):
    assert alike(value, value) and alike([value], [value], order="any-nested")
    assert not alike(value, other) and not alike(other, value)
    assert not why_incomparable(sent(value), "either")


@each_pair
def test_an_argument_arrives_as_a_real_value(value, other):
    real = decode(encode(value, stored=True), globals())
    assert type(real) is type(value) and alike(value, real)


@each_pair
def test_any_value_can_be_shown_spoilt_and_made_simpler(value, other):
    decoded = sent(value)
    spoilt = list(islice(near(decoded), 4))
    assert spoilt and not any(same(decoded, sent(wrong)) for wrong in spoilt)
    assert 0 < len(literal(decoded, 100)) < 250
    for proposal in islice(simpler({"x": decoded}), 4):
        assert not same(decoded, sent(revived(proposal, {})["x"]))


@pytest.mark.parametrize(
    ("expected", "actual", "options"),
    [
        (Decimal("1.50"), Decimal("1.5"), {}),
        (Decimal("1.50"), Decimal("1.51"), {"tolerance": 0.01}),
        (np.array([1, 2], "int32"), np.array([1, 2], "int64"), {}),
        (np.array([0.1], "float32"), np.array([0.1]), {}),
        (np.array([[1, 2], [3, 4]]), np.array([[3, 4], [1, 2]]), {"order": "any"}),
        (frame(), frame(2.501), {"tolerance": 0.01}),
        (frame(), frame()[::-1], {"order": "any"}),
        (frame(), frame()[["when", "score", "name"]], {"order": "any-nested"}),
        ({1: 0, 2: 0}.keys(), {2: 0, 1: 0}.keys(), {}),
        (range(3), range(2, -1, -1), {"order": "any"}),
        ({(0.3, 1): [1.0]}, {(0.301, 1): [1.001]}, {"tolerance": 0.01}),
        (
            {Point(0.0, 1.0), Point(1.0, 0.0)},
            {Point(1.0, 0.01), Point(0.0, 1.0)},
            {"tolerance": 0.1},
        ),
        (an("Bag", items=[1, 2]), an("Bag", items=[2, 1]), {"order": "any"}),
        (an("P", x=1, _cache=2), an("P", x=1, extra=3), {}),
        (an("P", x=1), an("P", members={"x": property(lambda self: 1)}), {}),
        (an("P", x=None), an("P", members={"x": None}), {}),
    ],
)
def test_equal_values_may_be_spelt_otherwise(expected, actual, options):
    assert alike(expected, actual, **options)
    assert not options or not alike(expected, actual)


def test_a_tiny_quantity_differs_from_zero_but_rounding_does_not():
    assert not same(1.602e-19, 0.0) and not same(1.602e-19, 3.204e-19) and not same(1e-13, 0.0)
    for noise in (0.1 + 0.2 - 0.3, math.sin(math.pi), 2.5 * math.cos(math.pi / 2)):
        assert same(0.0, noise) and same(noise, 0.0)


def test_matching_in_any_order_agrees_with_trying_every_order():
    draw = random.Random(1)
    verdicts = set()
    for _ in range(300):
        want, got = ([(draw.random(), draw.random()) for _ in range(4)] for _ in range(2))
        right = any(same(want, list(order), tolerance=0.4) for order in permutations(got))
        assert same(want, got, "any", 0.4) == right
        verdicts.add(right)
    assert verdicts == {True, False}


def test_graphs_are_compared_through_their_sets_of_neighbours():
    def graph(edges):
        nodes = [an("Node", number=number, near=set()) for number in range(5)]
        for a, b in edges:
            nodes[a].near.add(nodes[b])
            nodes[b].near.add(nodes[a])
        return nodes[0]

    edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)]
    assert alike(graph(edges), graph(edges[::-1]))
    assert not alike(graph(edges), graph([*edges, (2, 4)]))


def test_the_repr_decides_only_when_chosen_or_when_the_attributes_are_others():
    reference = an("Stack", "Stack(1)", items=[1])
    other, wrong = an("Stack", "Stack(1)", top=1), an("Stack", "Stack(1)", items=["1"])
    unprinted = an("Stack", items=[1])
    for objects, verdicts in {
        "either": [True, False, True],
        "attributes": [False, False, True],
        "repr": [True, True, False],
    }.items():
        assert [alike(reference, s, objects=objects) for s in (other, wrong, unprinted)] == verdicts


def test_a_function_in_an_attribute_leaves_the_verdict_to_the_repr():
    assert alike(an("Heap", "Heap(1)", key=abs), an("Heap", "Heap(1)", key=lambda n: n))
    assert not alike(an("Heap", "Heap(1)", key=abs), an("Heap", "Heap(2)", key=lambda n: n))


def test_a_check_can_compare_a_result_with_a_value_of_its_own():
    point, colour = decode(encode([Point(1.0, 2.0), Colour.RED]), {})
    assert point == Point(1.0, 2.0) and point != Point(1.0, 3.0)
    assert colour in {Colour.RED} and colour != Colour.GREEN


def test_a_property_that_makes_objects_without_end_is_cut_short():
    class Number:
        def __init__(self, n):
            self.n = n

        successor = property(lambda self: Number(self.n + 1))

    assert sent(Number(1)).successor.n == 2
    assert alike(an("Number", n=1), Number(1))


def test_plans_of_format_1_compare_by_repr():
    for value in (an("Stack", "Stack(1)", top=1), np.arange(3), frame(), deque([1]), Colour.RED):
        expected = [Opaque(type(value).__name__, repr(value)), 1]
        assert same(expected, sent([1, value]), "any")
        assert expected[0] == revived({"result": sent(value)}, {})["result"]
        assert not same(expected, sent([1, an("Stack", "Stack(2)")]), "any")


def test_what_says_nothing_of_its_contents_cannot_be_compared():
    for value in (iter([1]), len, an("Box", _item=1), Link(an("Box", _item=1)), Link(lambda: 1)):
        assert "cannot be compared" in why_incomparable(sent([value]), "either")
    assert why_incomparable(sent(Link(1)), "repr")
    for value in (an("Box", "Box(1)", _item=1), PurePosixPath("a")):
        assert not why_incomparable(sent(value), "either")


@pytest.mark.parametrize(
    ("value", "fails", "smallest"),
    [
        (
            linked([5, 9, 7, 3]),
            lambda x: x.rest.first,
            "Link(first=0, rest=Link(first=1, rest=None))",
        ),
        (
            Tree(1, Tree(2, Tree(9), Tree(4)), Tree(3)),
            lambda x: "9" in repr(x),
            "Tree(label=9, left=None, right=None)",
        ),
        (np.arange(12).reshape(3, 4), lambda x: x.sum() > 0, "np.array([[1]])"),
        (pd.DataFrame({"a": [4, 5, 6]}), lambda x: x.a.sum() > 0, "pd.DataFrame({'a': [1]})"),
    ],
    ids=["list", "tree", "array", "frame"],
)
def test_shrinking_ends_at_the_smallest_failure(value, fails, smallest):
    def still_fails(variables):
        try:
            return fails(revived(variables, globals())["x"])
        except AttributeError:
            return False

    variables = {"x": sent(value)}
    while smaller := next(filter(still_fails, simpler(variables)), None):
        variables = smaller
    assert literal(variables["x"]) == smallest


def test_a_damaged_line_is_refused_or_gives_a_value_that_can_be_handled():
    draw = random.Random(2)
    junk = [None, -1, 0, 10**30, "x", "object", [], {"ref": 0}, {"tuple": []}, {"tuple": [[]]}]

    def damaged(node):
        if not node or not isinstance(node, list | dict) or draw.random() < 0.1:
            return draw.choice(junk)
        key = draw.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node[key] = damaged(node[key])
        return node

    read = 0
    for value, _ in UNLIKE[1:-4] + UNLIKE[-3:-2]:
        expected, text = sent(value), encode(value)
        for _ in range(60):
            try:
                actual = decode(json.dumps(damaged(json.loads(text)), separators=(",", ":")))
            except ValueError:
                continue
            read += 1
            assert literal(actual)
            assert same(expected, actual) <= same([expected], [actual], "any-nested")
    assert read > 100


def test_comparing_imports_no_library():
    program = (
        "import sys; from grader.values.codec import decode; from grader.values.compare import same"
        f"\ntext = {encode([np.eye(2), frame()])!r}\nassert same(decode(text), decode(text))"
        "\nassert not {'numpy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
